"""Tests the leaderboard's scores on synthetic item effects."""

import numpy as np
import pytest
from scipy import stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error, r2_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from gardenpath_analysis.predictors.item_scores import ItemEffects

ITEMS, CONSTRUCTIONS = np.repeat(np.arange(24), 3), np.tile(np.arange(3), 24)


def simulate_effects(seed, slope):
    """Return a predictor's effects, surprisal's, and target effects that have `slope` on the predictor's."""
    rng = np.random.default_rng(seed)
    effects, surprisal = rng.normal(size=(2, 72)) + CONSTRUCTIONS
    item_intercepts = rng.normal(size=24)[ITEMS]
    target_effects = 3 * CONSTRUCTIONS + slope * effects + surprisal + item_intercepts + rng.normal(size=72)
    return effects, surprisal, target_effects


def test_scores_agree_with_scikit_learn():
    effects, surprisal, target_effects = simulate_effects(0, slope=1.5)
    target = ItemEffects(target_effects, ITEMS, CONSTRUCTIONS, bootstrap_samples=300)
    scores = target.score_predictor(effects, surprisal)

    def predict_held_out(*columns, estimator=LinearRegression):
        features = np.column_stack(columns)
        return cross_val_predict(estimator(), features, target_effects, groups=ITEMS, cv=LeaveOneGroupOut())

    def compute_error_reduction(predictions):
        baseline_error = mean_squared_error(
            target_effects, predict_held_out(effects, estimator=DummyRegressor)
        )
        return 1 - mean_squared_error(target_effects, predictions) / baseline_error

    indicators = np.eye(3)[CONSTRUCTIONS][:, 1:]
    expected = {
        "pearson_r": stats.pearsonr(effects, target_effects)[0],
        "held_out_r": compute_error_reduction(predict_held_out(effects)) ** 0.5,
        "with_surprisal_r": compute_error_reduction(predict_held_out(effects, surprisal)) ** 0.5,
        "within_r": np.mean(
            [stats.pearsonr(effects[start::3], target_effects[start::3])[0] for start in range(3)]
        ),
        "r2_gain": r2_score(target_effects, predict_held_out(indicators, surprisal, effects))
        - r2_score(target_effects, predict_held_out(indicators, surprisal)),
    }
    for name, value in expected.items():
        assert scores[name] == pytest.approx(value)
        assert 0 < scores[f"{name}_low"] < value < scores[f"{name}_high"]


def test_r2_gain_false_positive_rate_is_low_for_a_construction_level_predictor():
    false_positive_count = 0
    for seed in range(100):
        effects, surprisal, target_effects = simulate_effects(seed, slope=0)
        target = ItemEffects(target_effects, ITEMS, CONSTRUCTIONS, bootstrap_samples=200, seed=seed)
        false_positive_count += target.score_predictor(effects, surprisal)["r2_gain_low"] > 0
    assert false_positive_count <= 3


@pytest.mark.parametrize("item_count", [6, 16, 48])
def test_held_out_r_of_noise_is_near_zero_with_low_false_positive_rate(item_count):
    rng, items = np.random.default_rng(0), np.arange(item_count)
    all_scores = []
    for seed in range(100):
        target = ItemEffects(rng.normal(size=item_count), items, items * 0, bootstrap_samples=200, seed=seed)
        all_scores.append(target.score_predictor(rng.normal(size=item_count), positive_slope=True))
    assert 0 <= np.mean([scores["held_out_r"] for scores in all_scores]) < 0.1
    assert sum(scores["held_out_r_low"] > 0 for scores in all_scores) <= 3


def test_negated_predictor_scores_zero_only_with_positive_slope():
    effects, surprisal, target_effects = simulate_effects(0, slope=3)
    target = ItemEffects(target_effects, ITEMS, CONSTRUCTIONS, bootstrap_samples=50)
    constrained = target.score_predictor(-effects, surprisal, positive_slope=True)
    assert (constrained["held_out_r"], constrained["r2_gain"]) == (0, 0)
    unconstrained = target.score_predictor(-effects)
    assert (
        unconstrained["held_out_r"]
        == target.score_predictor(effects, positive_slope=True)["held_out_r"]
        > 0.8
    )


def test_constant_predictor_has_no_correlation_and_no_gain():
    _, surprisal, target_effects = simulate_effects(0, slope=0)
    target = ItemEffects(target_effects, ITEMS, CONSTRUCTIONS, bootstrap_samples=50)
    scores = target.score_predictor(np.zeros(72), surprisal)
    assert (scores["pearson_r"], scores["held_out_r"], scores["r2_gain_low"]) == (None, 0, 0)
