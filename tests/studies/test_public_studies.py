"""Compares the converters' output for the real files with published figures and independent counts."""

import re

import polars as pl
import pytest

from gardenpath.studies.fetch import fetch_studies
from gardenpath.studies.public.ewt_propbank import list_word_functions
from gardenpath.studies.read import read_study
from gardenpath.studies.words import SENTENCE_KEY, split_sentences

ACCURACY = pl.col("recorded_correct").mean()


@pytest.fixture
def fetch_tables(tmp_path, public_sources):
    """A function that fetches a study, which also verifies its recorded hash, and returns its tables."""

    def fetch_and_read(name):
        assert fetch_studies([name], tmp_path) == {}
        # The form that ids have in the pseudonymised copy.
        assert not any(re.search(rb"\bid\d{5}", path.read_bytes()) for path in (tmp_path / name).iterdir())
        return read_study(tmp_path / name).tables

    return fetch_and_read


def aggregate_by(rows, key, value):
    return dict(rows.group_by(key).agg(value).rows())


def compute_effects(rows, value):
    """Return the aggregate `value` for ambiguous minus unambiguous sentences, by construction."""
    ambiguous, control = (
        aggregate_by(rows.filter(ambiguity=level), "construction", value)
        for level in ("ambiguous", "unambiguous")
    )
    return {construction: ambiguous[construction] - control[construction] for construction in ambiguous}


def extract_critical_regions(sentences):
    words = split_sentences(sentences).join(sentences, on=SENTENCE_KEY, maintain_order="left")
    critical = words.filter(pl.col("region") == pl.col("critical_region"))
    return critical.group_by(SENTENCE_KEY).agg(pl.col("word").str.join(" "))


def test_irwin2023_matches_published_design_and_accuracies(fetch_tables):
    tables = fetch_tables("irwin2023")
    sentences, questions, answers = tables["sentences"], tables["questions"], tables["answers"]
    assert sentences.group_by("item").len()["len"].to_list() == [4] * 40
    assert questions.group_by("condition", "question_type").len()["len"].to_list() == [40] * 20
    recoded = questions.filter(pl.col("published_condition").str.head(4) != pl.col("condition"))
    corrected = "the parents thanked the babysitter who was purchased a gift card."
    assert (
        recoded.join(sentences, on=SENTENCE_KEY)["condition", "sentence"].rows() == [("LC-U", corrected)] * 2
    )
    assert aggregate_by(tables["published_answers"], "model", ACCURACY) == pytest.approx(
        {
            "twmkn9/bert-base-uncased-squad2": 0.785,
            "Shobhank-iiitdwd/bert-large-uncased-squad2-QA": 0.824,
            "deepset/roberta-base-squad2": 0.801,
            "deepset/roberta-large-squad2": 0.828,
            "deepset/bert-base-cased-squad2": 0.691,
        },
        abs=0.00051,
    )
    assert answers.height == 2368
    assert answers["participant"].unique(maintain_order=True).to_list() == list(range(1, 75))
    assert not answers["answer"].str.contains("%").any()
    cells = (
        answers.join(questions, on=[*SENTENCE_KEY, "question"]).group_by("published_condition").agg(ACCURACY)
    )
    assert cells["recorded_correct"].mean() == pytest.approx(0.616, abs=0.0005)
    entities = tables["entities"].join(split_sentences(sentences), on=[*SENTENCE_KEY, "word_index"])
    assert entities.height == 2 * 96
    assert max(aggregate_by(entities, "item", pl.col("word").str.strip_chars(".").n_unique()).values()) == 2


def test_ewt_propbank_matches_independent_counts(fetch_tables):
    corpus = fetch_tables("ewt_propbank")["corpus"]
    assert corpus.n_unique(["document", "corpus_sentence"]) == 16_578
    assert (corpus["agent"].sum(), corpus["goal"].sum()) == (34_008, 12_379)
    assert corpus.filter("is_preposition")["word"].value_counts(sort=True)["word"][0] == "of"


def test_word_has_function_tags_from_every_predicate():
    columns = [
        "- (ARG0*) (ARG2*)",
        "- (R-ARG0*) *",
        "run.01 (V*) *",
        "give.01 * (V*)",
        "- * (ARG0*",
        "- * *)",
        "- * *",
    ]
    functions = {("run.01", "ARG0"): "PAG", ("give.01", "ARG0"): "PAG", ("give.01", "ARG2"): "GOL"}
    actual = list_word_functions([["_"] * 7 + line.split() for line in columns], functions)
    assert actual == [{"PAG", "GOL"}, set(), set(), set(), {"PAG"}, {"PAG"}, set()]


@pytest.mark.parametrize(
    ("name", "item_count", "published"),
    [("sturt1999", 32, [("region", 87), ("region", 400)]), ("grodner2003", 40, [("word", 17), ("word", 64)])],
)
def test_sentences_of_an_item_have_identical_critical_regions(fetch_tables, name, item_count, published):
    tables = fetch_tables(name)
    regions = extract_critical_regions(tables["sentences"])
    assert regions.group_by("item", "word").len()["len"].to_list() == [4] * item_count
    assert set(regions.filter(item="1")["word"]) == {"would be changed"}
    assert tables["sentences"]["sentence"].str.ends_with(".").all()
    assert tables["effects"].sort("construction")["unit", "effect_ms"].rows() == published
    assert tables["readings"].is_empty()


def test_fang2021_has_expected_trial_counts_and_effects(fetch_tables):
    tables = fetch_tables("fang2021")
    trials = tables["readings"].join(tables["sentences"], on=SENTENCE_KEY)
    assert (trials.height, trials["participant"].max(), trials["item"].n_unique()) == (1000, 17, 16)
    critical = trials.filter(pl.col("region") == pl.col("critical_region"))
    assert compute_effects(critical, pl.col("value").mean()) == pytest.approx(
        {"NP/S": 205, "NP/Z": 389}, abs=0.5
    )


def test_sap_matches_published_effects_and_norms(fetch_tables):
    tables = fetch_tables("sap")
    sentences, published = tables["sentences"], tables["effects"]
    assert sentences.group_by("item").len()["len"].to_list() == [6] * 24
    assert published["item"].count() == 216
    norms = tables["variables"].join(sentences, on=SENTENCE_KEY).with_columns(pl.col("value").cast(float))
    completions = norms.filter(variable="completion_bias", ambiguity="ambiguous")
    assert (completions.height, norms["variable"].n_unique()) == (66, 5)
    proportions = completions.group_by("construction").agg(pl.mean("value")).sort("construction")["value"]
    assert proportions.to_list() == pytest.approx([0.05, 0.52, 0.34], abs=0.01)
    at_spillover = published.filter(pl.col("item").is_null(), roi=1).sort("source", "construction")
    assert at_spillover["effect_ms"].to_list() == pytest.approx([7.1, 5.5, 8.6, 202.1, 63.9, 150.2], abs=0.05)

    roi = (pl.col("word_index") - pl.col("critical_word")).alias("roi")
    trials = tables["readings"].join(sentences, on=SENTENCE_KEY).with_columns(roi)
    assert (trials.height, trials["participant"].max()) == (95_451, 2000)
    assert (trials["roi"].min(), trials["roi"].max()) == (-3, 2)
    # The raw mean is close to the authors' posterior mean.
    assert compute_effects(trials.filter(roi=1), pl.col("value").mean()) == pytest.approx(
        {"NP/Z": 150.2}, abs=5
    )

    surprisals = tables["predictors"].join(sentences, on=SENTENCE_KEY).filter(roi.is_between(0, 2))
    expected = {"MV/RR": 4.2, "NP/S": 3.4, "NP/Z": 8.3}
    assert compute_effects(surprisals, pl.col("value").sum() / 24) == pytest.approx(expected, abs=0.05)


def test_natural_stories_aligns_words_with_readings(fetch_tables, public_sources):
    tables = fetch_tables("natural_stories")
    sentences, readings = tables["sentences"], tables["readings"]
    assert sentences["passage"].unique(maintain_order=True).to_list() == [str(n) for n in range(1, 11)]
    assert sentences["sentence"].str.contains("[.?!]'?$").all()
    raw = (public_sources / "languageMIT/naturalstories/naturalstories_RTS/all_stories.tok").read_text()
    assert " ".join(sentences["sentence"]).split() == raw.split()[3::3] == readings["word"].to_list()
    assert readings.height == 10_256


def test_amouyal2025_has_expected_accuracies(fetch_tables):
    tables = fetch_tables("amouyal2025")
    misreading = tables["questions"].filter(question_type="misreading")
    assert set(misreading["answers"]) == {"No"}
    answers = tables["answers"].join(misreading, on=[*SENTENCE_KEY, "question"])
    assert aggregate_by(answers, "condition", ACCURACY) == pytest.approx(
        {
            "nps_ambiguous": 0.298,
            "nps_unambiguous": 0.370,
            "npvp_ambiguous": 0.185,
            "npvp_unambiguous": 0.340,
            "mvrr_ambiguous": 0.418,
            "mvrr_unambiguous": 0.595,
            "npz_ambiguous": 0.133,
            "npz_unambiguous": 0.198,
        },
        abs=0.00051,
    )
    assert tables["sentences"].group_by("item").len()["len"].to_list() == [2] * 165


def test_syntaxgym_matches_published_pass_counts(fetch_tables):
    tables = fetch_tables("syntaxgym")
    assert aggregate_by(
        tables["published_passes"], "suite", pl.format("{}/{}", pl.col("passed").sum(), pl.len())
    ) == {
        "mvrr": "22/28",
        "mvrr_mod": "21/28",
        "npz_ambig": "22/24",
        "npz_ambig_mod": "20/24",
        "npz_obj": "24/24",
        "npz_obj_mod": "24/24",
    }
    words = split_sentences(tables["sentences"]).filter(item="npz_ambig-1", condition="ambig_comma")
    assert " ".join(words["word"]).startswith("As the criminal shot , the woman")
