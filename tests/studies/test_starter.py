import polars as pl
import pytest

from gardenpath.studies.fetch import fetch_studies
from gardenpath.studies.read import read_study

ADDED_IN_CONTROL = {"NP/S": [["that"]], "NP/Z": [[","]], "MV/RR": [["who", "was"], ["who", "were"]]}


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    data_directory = tmp_path_factory.mktemp("data")
    assert fetch_studies(["starter"], data_directory) == {}
    return read_study(data_directory / "starter")


def test_starter_is_labelled_model_written_and_has_no_human_data(starter):
    assert "model-written" in starter.settings.title
    non_empty_tables = {name for name, rows in starter.tables.items() if rows.height}
    assert non_empty_tables == {"sentences", "questions", "entities", "corpus"}


def test_pairs_differ_only_in_cue_and_match_from_critical_word(starter):
    pairs = starter.tables["sentences"].partition_by("item", "construction")
    assert len(pairs) == 12 * 3
    for pair in pairs:
        assert pair["ambiguity"].to_list() == ["ambiguous", "unambiguous"]
        ambiguous, control = (text.replace("|", " ").replace(",", " ,").split() for text in pair["sentence"])
        added_words = [word for word in control if word not in ambiguous]
        assert added_words in ADDED_IN_CONTROL[pair["construction"][0]]
        suffixes = [
            text.replace("|", " ").split()[critical_word - 1 :]
            for text, critical_word in pair["sentence", "critical_word"].rows()
        ]
        assert suffixes[0] == suffixes[1]
        assert len(suffixes[0]) > 3


def test_span_answers_align_with_word_boundaries(starter):
    questions_with_text = starter.tables["questions"].join(
        starter.tables["sentences"], on=["item", "condition"]
    )
    spans = questions_with_text.filter(kind="span")
    assert (questions_with_text.height, spans.height) == (72 * 4, 72 * 2)
    for text, answers in spans["sentence", "answers"].rows():
        for answer in answers.split("|"):
            assert f" {answer} " in f" {text.replace('|', ' ')} "


def test_corpus_has_both_roles_in_every_document(starter):
    corpus = starter.tables["corpus"]
    sentence = corpus.filter(document="1", corpus_sentence=3)
    assert sentence.filter("goal")["word"].to_list() == ["to", "the", "school"]
    assert sentence.filter("agent")["word"].to_list() == ["by", "her", "nephew"]
    assert sentence.filter("is_preposition")["word"].to_list() == ["to", "by"]
    documents = corpus.group_by("document").agg(has_both_roles=pl.col("agent").any() & pl.col("goal").any())
    assert documents["has_both_roles"].to_list() == [True] * 20
