import numpy as np
import polars as pl
import pytest
import torch
import transformers
from statsmodels.stats.proportion import proportion_confint

import gardenpath
from analysis_database import AnalysisDatabase
from gardenpath.errors import GardenpathError
from gardenpath.jobs.job import Job
from gardenpath.measures import commitment
from gardenpath.measures.base import select_inputs
from gardenpath.measures.reading_classification import (
    classify_reading,
    estimate_correct_proportion,
    project_control_arcs,
)
from gardenpath.models.compute import Compute
from gardenpath.models.continuations import SamplingOptions, continue_prefixes
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model
from gardenpath.store.keys import add_keys
from gardenpath.studies.relations import build_study_relations

DISTILGPT2 = "distilbert/distilgpt2"
SENTENCES = {
    "ambiguous": ("While the man hunted the deer ran away.", 7),
    "comma": ("While the man hunted, the deer ran away.", 7),
}


@pytest.mark.parametrize(
    ("heads", "expected"),
    [
        ((3, 3, 6, 5, 6, 6), "right"),  # burned
        ((3, 3, 7, 5, 3, 7, 7), "wrong"),  # he sang
        ((3, 3, 3, 5, 3, 3), "wrong"),  # slowly
        ((3, 3, 3, 6, 6, 3), "undecided"),  # pudding
    ],
)
def test_completion_is_classified_against_control_parse(heads, expected):
    prefix, control = ["While", "Tom", "cooked", "the", "rice"], ["While", "Tom", "cooked,", "the", "rice"]
    assert classify_reading(heads, 5, project_control_arcs(prefix, control, (3, 3, 6, 5, 6, 6))) == expected


@pytest.mark.parametrize(
    ("control", "heads"),
    [("The boy who was sent it", (2, 7, 5, 5, 2, 5, 7)), ("The boy given it", (2, 5, 2, 3, 5))],
)
def test_arcs_are_projected_across_inserted_or_substituted_words(control, heads):
    correct_arcs = project_control_arcs(["The", "boy", "sent", "it"], control.split(), heads)
    assert classify_reading((2, 5, 2, 3, 5), 4, correct_arcs) == "right"  # smiled
    assert classify_reading((2, 3, 3, 3, 3), 4, correct_arcs) == "wrong"  # away
    assert classify_reading((2, 2, 2, 3, 3), 4, correct_arcs) == "undecided"  # yesterday, as a fragment


@pytest.mark.parametrize("correct_count", [1, 7, 19])
def test_equal_weights_give_jeffreys_interval(correct_count):
    readings = ["right"] * correct_count + ["wrong"] * (20 - correct_count) + ["undecided"] * 5
    expected = (correct_count / 20, *proportion_confint(correct_count, 20, method="jeffreys"))
    assert estimate_correct_proportion(readings, [0.3] * 25)[:3] == pytest.approx(expected)


def test_zero_correct_completions_get_a_pseudocount_of_one_half():
    proportion = estimate_correct_proportion(["wrong"] * 20, [1.0] * 20)
    assert (
        proportion.estimate,
        proportion.low,
        proportion.convert_to_bits(0),
        proportion.convert_to_bits(1),
    ) == pytest.approx((0, 0, np.log2(41), 0))
    assert estimate_correct_proportion(["undecided"] * 4, [1.0] * 4).low < 0.01


@pytest.mark.parametrize("correct_odds", [1, 0.1, 0.005])
def test_interval_covers_true_proportion_under_importance_sampling(correct_odds):
    rng = np.random.default_rng(0)
    is_correct = np.arange(200) < 100
    prefix_p, guide_p = (
        rng.lognormal(size=200) * np.where(is_correct, odds, 1) for odds in (correct_odds, 2)
    )
    prefix_p, guide_p = prefix_p / prefix_p.sum(), guide_p / guide_p.sum()
    is_covered = []
    for _ in range(300):
        samples = np.concatenate([rng.choice(200, 24, p=p) for p in (prefix_p, guide_p)])
        proportion = estimate_correct_proportion(
            np.where(is_correct[samples], "right", "wrong"), (2 * prefix_p / (prefix_p + guide_p))[samples]
        )
        is_covered.append(proportion.low <= prefix_p[is_correct].sum() <= proportion.high)
    assert np.mean(is_covered) >= 0.92


def test_importance_weights_restore_prefix_odds():
    prefix, guide = "After the man left the house", "After the man left, the house"
    tokenizer = transformers.AutoTokenizer.from_pretrained(DISTILGPT2)
    network = transformers.AutoModelForCausalLM.from_pretrained(DISTILGPT2)
    with torch.no_grad():
        logits = network(torch.tensor([tokenizer.encode(tokenizer.bos_token + prefix)])).logits[0, -1]
    odds = (logits[tokenizer.encode(" was")] - logits[tokenizer.encode(" and")]).exp().item()

    model = load_model(find_checkpoint(DISTILGPT2, "main", ("causal",)))
    prefix_count = 20
    samples = continue_prefixes(
        model,
        [prefix.split()] * prefix_count,
        range(prefix_count),
        SamplingOptions(48, 2, 0, False),
        [guide.split()] * prefix_count,
    )
    rows = pl.concat(pl.DataFrame(completions._asdict()) for completions in samples)
    was_weights, and_weights = (rows.filter(endings=word)["weights"] for word in ("was", "and"))
    assert len(was_weights) / len(and_weights) > 5 * odds
    assert was_weights.sum() / and_weights.sum() == pytest.approx(odds, rel=0.35)
    assert rows["weights"].mean() == pytest.approx(1, abs=0.05)


def select_synthetic_inputs(settings, **study):
    rows = [
        {"item": "1", "condition": level, "form": level, "sentence": sentence, "critical_word": word}
        for level, (sentence, word) in SENTENCES.items()
    ]
    design = {"factors": {"form": list(SENTENCES)}, "contrast": "form", "measures": ["commitment"]}
    relations = build_study_relations(
        [AnalysisDatabase.build_study("synthetic", design | study, sentences=rows)]
    )
    return select_inputs(commitment.MEASURE, "commitment", relations, settings)["sentences"]


def test_inputs_require_controls_and_commitment_or_reanalysis_in_study_measures():
    settings = commitment.Settings()
    controls = select_synthetic_inputs(settings, measures=["reanalysis"])["control"]
    assert controls.to_list() == [SENTENCES["comma"][0]] * 2
    assert select_synthetic_inputs(settings, measures=["surprisal"]).is_empty()
    assert select_synthetic_inputs(settings, contrast=None).is_empty()


def test_garden_path_has_higher_commitment_than_control():
    settings = commitment.Settings(completions=16)
    inputs = add_keys(select_synthetic_inputs(settings), ["sentence"])
    job = Job("test", find_checkpoint(DISTILGPT2, "main", ("causal",)), {"sentences": inputs}, Compute())
    commitment.run_measure(job, settings)
    ((results, _),) = job.published_results
    garden_path, control = (
        results.read_table("commitments", pl.Series([key])).row(0, named=True) for key in inputs["key"]
    )
    assert garden_path["commitment_bits"] > 1 and control["commitment_bits"] < 0.5
    assert garden_path["misled_share_low"] < garden_path["misled_share"] < garden_path["misled_share_high"]
    assert len(results.read_table("prefix_completions", inputs["key"])) == 16 + settings.control_completions


def test_score_rejects_commitment_with_advice():
    with pytest.raises(GardenpathError, match="gardenpath add"):
        gardenpath.score(SENTENCES["ambiguous"][0], "commitment")
