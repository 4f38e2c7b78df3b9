"""The probes' views and mixed models, on synthetic fits and activations."""

from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy.special import expit, logit

from comprehension.synthetic_answers import PARAMS, fetch_tuples, insert_study, insert_with_constants
from gardenpath.store.relations import insert_rows
from gardenpath_analysis.internals.probe_models import fit_probe_models
from gardenpath_analysis.papers import published_figures

RUN = {"model": "FacebookAI/roberta-base", "revision": "main"}
DEFAULT_PROBE = RUN | {
    "entry": "correct",
    "loading": "correct",
    "study": "ewt_propbank",
    "word_set": "all",
    "role": "goal",
    "seed": 0,
    "layer": 1,
    "validation_accuracy": 0.8,
    "accuracy": 0.8,
    "control_accuracy": 0.7,
    "role_probe_on_control_accuracy": 0.5,
    "word_type_accuracy": 0.6,
    "position_accuracy": 0.55,
    "train_words": 800,
    "test_words": 200,
    "is_chosen_layer": True,
    "weights": [1.0, 0.0],
    "intercept": 0.0,
}


def insert_probes(db, *overrides):
    """Insert a probe for each of `overrides`, which replaces fields of DEFAULT_PROBE."""
    insert_rows(db, "probe_fits", pl.DataFrame([DEFAULT_PROBE | fields for fields in overrides]))


def insert_activations(db, rows, entry="correct", layer=1, word_index=2):
    insert_with_constants(
        db, "activations", rows, **RUN, entry=entry, study="irwin2023", layer=layer, word_index=word_index
    )


def test_misloaded_model_is_excluded_from_the_main_results(db):
    insert_probes(
        db,
        {},
        {"seed": 1, "accuracy": 0.9},
        {"entry": "misloaded", "loading": "as_released", "accuracy": 0.6},
    )
    (row,) = fetch_tuples(
        db, "SELECT accuracy, selectivity, selectivity_sd, selectivity_as_released FROM probe_selectivity"
    )
    assert row == pytest.approx((0.85, 0.15, np.std([0.1, 0.2], ddof=1), 0.35))
    published_figures.store_published_figures(db, PARAMS)
    computed = dict(fetch_tuples(db, "SELECT figure, ours FROM replication"))
    assert computed["irwin_accuracy_goal_roberta_base"] == pytest.approx(0.85)
    assert computed["irwin_accuracy_goal_roberta_base_misloaded"] == pytest.approx(0.6)


def test_entity_probability_uses_only_the_same_entry_selected_layer_and_main_corpus(db):
    insert_study(db, item_count=1, study="irwin2023")
    insert_with_constants(db, "entities", pl.DataFrame({"sentence_id": [1]}), entity="first", word_index=2)
    insert_probes(
        db,
        {"weights": [1.0, 2.0], "intercept": -1.0},
        {"seed": 1},
        {"layer": 2, "is_chosen_layer": False},
        {"study": "starter", "train_words": 80},
    )
    insert_activations(db, pl.DataFrame({"sentence_id": [1], "vector": [[0.5, -1.0]]}))
    for mismatched_key in ({"entry": "other"}, {"layer": 2}, {"word_index": 3}):
        insert_activations(
            db, pl.DataFrame({"sentence_id": [1], "vector": [[9.0, 9.0, 9.0]]}), **mismatched_key
        )
    assert fetch_tuples(db, "SELECT corpus, condition, probability FROM entity_role_means") == [
        ("ewt_propbank", "GP-A", pytest.approx((expit(-2.5) + expit(0.5)) / 2))
    ]


def test_simple_effects_equal_differences_of_condition_means(db):
    rng = np.random.default_rng(0)
    sentences = insert_study(db, item_count=24, study="irwin2023")
    probability = 0.5 + rng.normal(0, 0.05, (24, 1)) + rng.normal(0, 0.02, (24, 4)) + [-0.2, 0, 0, 0]
    insert_with_constants(db, "entities", sentences.select("sentence_id"), entity="first", word_index=2)
    vectors = pl.Series([[value, 0.0] for value in logit(probability).ravel()])
    insert_activations(db, sentences.select("sentence_id", vector=vectors))
    insert_probes(db, {})
    fit_probe_models(db, PARAMS)
    estimates_query = """SELECT term, estimate FROM mixed_models JOIN mixed_model_terms USING (fit_id)
        WHERE analysis = 'entity_roles' """
    estimates = dict(fetch_tuples(db, estimates_query))
    means = probability.mean(axis=0)
    assert estimates["ambiguity in garden_path"] == pytest.approx(means[0] - means[1], abs=1e-5)
    assert estimates["ambiguity in local_coherence"] == pytest.approx(means[2] - means[3], abs=1e-5)
    assert estimates["structure in ambiguous"] == pytest.approx(means[0] - means[2], abs=1e-5)


def test_selectivity_model_recovers_depth_and_role_effects(db):
    rng = np.random.default_rng(0)
    seed_offsets = rng.normal(0, 0.005, 4)
    mean_selectivity = {"agent": 0.1, "goal": 0.02}
    probes = []
    for role, layer, seed in product(mean_selectivity, range(13), range(4)):
        selectivity = mean_selectivity[role] + 0.06 * (layer / 12 - 0.5) + seed_offsets[seed]
        accuracy = DEFAULT_PROBE["control_accuracy"] + selectivity + rng.normal(0, 0.003)
        probes.append(
            {"role": role, "layer": layer, "seed": seed, "is_chosen_layer": layer == 12, "accuracy": accuracy}
        )
    insert_probes(db, *probes)
    fit_probe_models(db, PARAMS)
    assert fetch_tuples(db, "SELECT converged FROM mixed_models") == [(True,)]
    estimates = dict(fetch_tuples(db, "SELECT term, estimate FROM mixed_model_terms"))
    expected = {"depth": 0.06, "goal": -0.08, "agent at middle depth": 0.1, "goal at middle depth": 0.02}
    assert {term: estimates[term] for term in expected} == pytest.approx(expected, abs=0.005)
