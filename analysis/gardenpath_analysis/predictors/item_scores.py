"""Scores a predictor's item effects against the human effects. Arrays have one row per sentence pair."""

from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from gardenpath_analysis.stats.bootstrap import (
    build_bootstrap_weights,
    compute_percentile_interval,
    compute_weighted_correlation,
    compute_weighted_mean,
)

type Scores = dict[str, float | None]


class ItemEffects:
    """Human item effects, against which predictors are scored as on the leaderboard.

    Every array has one row per sentence pair, in the same order. A cross-validation fold is one item in all
    its constructions, since they have the same words. Confidence intervals come from a bootstrap over items,
    and every predictor is scored on the same resamples.

    Args:
        human_effects: The human effect on each pair, such as ambiguous minus unambiguous reading time.
        items: The item label of each pair.
        constructions: The construction label of each pair.
        bootstrap_samples: The number of bootstrap resamples.
        seed: The seed of the resampling.
    """

    def __init__(
        self,
        human_effects: ArrayLike,
        items: ArrayLike,
        constructions: ArrayLike,
        bootstrap_samples: int = 2000,
        seed: int = 0,
    ) -> None:
        self.human_effects = np.asarray(human_effects, float)
        self.items = np.asarray(items)
        self.constructions = np.asarray(constructions)
        # Row 0 weights the original data, and each later row is a resample.
        self._weights = build_bootstrap_weights(pl.Series(self.items), bootstrap_samples, seed)

    def score_predictor(
        self, effects: ArrayLike, surprisal: ArrayLike | None = None, *, positive_slope: bool = False
    ) -> Scores:
        """Compute a predictor's leaderboard scores, with 95% confidence intervals.

        Args:
            effects: The predictor's effect on each pair. A 2-D array has one column per feature.
            surprisal: The effect of surprisal on each pair, to measure what the predictor adds to it.
            positive_slope: Whether a larger effect must predict a larger human effect, as for a measure of
                difficulty. If so, the first feature is dropped from any fold where its slope is negative.

        Returns:
            The scores `pearson_r` and `held_out_r`; `within_r` if `effects` is 1-D; and `with_surprisal_r`
            and `r2_gain` if `surprisal` is not None. They are defined as in the table `item_effect_scores`.
            The keys with the suffixes `_low` and `_high` are the bounds of each interval. An undefined value
            is None. For 2-D `effects`, `pearson_r` is that of the in-sample least-squares fit.
        """
        effects = np.asarray(effects, float)
        combined_effects = effects if effects.ndim == 1 else self._predict_in_sample(effects)
        squared_errors = self.compute_squared_errors(effects, positive_slope=positive_slope)
        draws = {
            "pearson_r": compute_weighted_correlation(combined_effects, self.human_effects, self._weights),
            "held_out_r": self.compute_held_out_r(squared_errors),
        }
        if effects.ndim == 1:
            draws["within_r"] = np.mean(list(self._correlate_by_construction(effects).values()), axis=0)
        if surprisal is not None:
            surprisal = np.asarray(surprisal, float)
            joint_errors = self.compute_squared_errors(effects, surprisal, positive_slope=positive_slope)
            draws["with_surprisal_r"] = self.compute_held_out_r(joint_errors)
            draws["r2_gain"] = self._compute_r2_gain(effects, surprisal, positive_slope)
        scores: Scores = {}
        for name, score_draws in draws.items():
            scores[name], scores[f"{name}_low"], scores[f"{name}_high"] = self._summarize_draws(score_draws)
        return scores

    def score_by_construction(self, effects: ArrayLike) -> dict[str, Scores]:
        """Correlate a predictor's effects with the human effects within each construction.

        Args:
            effects: The predictor's effect on each pair, as a 1-D array.

        Returns:
            For each construction label, as a string: `pearson_r`, and the bounds `ci_low` and `ci_high` of
            its 95% confidence interval. An undefined value is None.
        """
        correlations = self._correlate_by_construction(np.asarray(effects, float))
        return {
            construction: dict(
                zip(("pearson_r", "ci_low", "ci_high"), self._summarize_draws(draws), strict=True)
            )
            for construction, draws in correlations.items()
        }

    def compute_squared_errors(self, *features: np.ndarray, positive_slope: bool = False) -> np.ndarray:
        """Compute the squared errors of a linear regression on `features`, with one item held out at a time.

        Args:
            *features: 1-D or 2-D arrays, whose columns are the regressors. An intercept is added.
            positive_slope: Whether to drop the first feature from any fold where its slope is negative.

        Returns:
            For each pair, the squared difference between the human effect and its held-out prediction.
        """
        predictions = predict_held_out(
            np.column_stack(features), self.human_effects, self.items, positive_slope=positive_slope
        )
        return (self.human_effects - predictions) ** 2

    def compute_held_out_r(self, squared_errors: np.ndarray) -> np.ndarray:
        """Compute the square root of the proportional reduction in held-out squared error.

        The reduction is relative to an intercept-only model, which predicts the mean of the other items.
        Correlating held-out predictions with the human effects instead would give noise a strongly negative
        score, since holding out a large effect lowers the mean of the others.

        Args:
            squared_errors: The held-out squared error for each pair, as from `compute_squared_errors`.

        Returns:
            The value for the original data at index 0, and then one for each bootstrap resample. A value is
            0 if the error is not reduced, and NaN if the human effects are constant.
        """
        reduction = 1 - compute_weighted_mean(squared_errors, self._weights) / self._intercept_only_error
        return np.sqrt(np.round(reduction, 10).clip(min=0))

    @cached_property
    def _intercept_only_error(self) -> np.ndarray:
        squared_errors = self.compute_squared_errors(np.zeros(len(self.human_effects)))
        mean_errors = compute_weighted_mean(squared_errors, self._weights)
        return np.where(mean_errors > 1e-12, mean_errors, np.nan)

    def _predict_in_sample(self, features: np.ndarray) -> np.ndarray:
        design = _build_design_matrix(features)
        return design @ _fit_least_squares(design, self.human_effects)

    def _correlate_by_construction(self, effects: np.ndarray) -> dict[str, np.ndarray]:
        correlations = {}
        for construction in np.unique(self.constructions):
            mask = self.constructions == construction
            correlations[str(construction)] = compute_weighted_correlation(
                effects[mask], self.human_effects[mask], self._weights[:, mask]
            )
        return correlations

    def _compute_r2_gain(
        self, effects: np.ndarray, surprisal: np.ndarray, positive_slope: bool
    ) -> np.ndarray:
        """Return the gain in held-out R squared from adding `effects` to construction and `surprisal`.

        Both models' errors are resampled together, so the interval is paired.
        """
        controls = np.column_stack([encode_one_hot(self.constructions), surprisal])
        reduced_errors = self.compute_squared_errors(controls)
        full_errors = self.compute_squared_errors(effects, controls, positive_slope=positive_slope)
        error_reduction = compute_weighted_mean(reduced_errors - full_errors, self._weights)
        centered = self.human_effects - self.human_effects.mean()
        variance = (
            compute_weighted_mean(centered**2, self._weights)
            - compute_weighted_mean(centered, self._weights) ** 2
        )
        # Without rounding, floating-point error can give a redundant predictor a positive gain.
        return np.round(error_reduction / np.where(variance > 0, variance, np.nan), 10)

    def _summarize_draws(self, draws: np.ndarray) -> tuple[float | None, float | None, float | None]:
        """Return the estimate `draws[0]`, and the bounds of the interval of the other draws."""
        if not np.isfinite(draws[0]):
            return None, None, None
        return float(draws[0]), *compute_percentile_interval(draws[1:], len(np.unique(self.items)))


def encode_one_hot(labels: np.ndarray) -> np.ndarray:
    """Return a 0/1 column for each distinct value of `labels`, in sorted order."""
    return (np.asarray(labels)[:, None] == np.unique(labels)).astype(float)


def predict_held_out(
    features: np.ndarray, human_effects: np.ndarray, items: np.ndarray, *, positive_slope: bool = False
) -> np.ndarray:
    """Predict each item's `human_effects` by least squares, with an intercept, on all the other items.

    With `positive_slope`, the first feature is dropped from any fold where its slope is negative.
    """
    design = _build_design_matrix(features)
    predictions = np.empty(len(human_effects))
    for test_mask in encode_one_hot(items).T.astype(bool):
        fold_design = design
        coefficients = _fit_least_squares(fold_design[~test_mask], human_effects[~test_mask])
        if positive_slope and coefficients[1] < 0:
            fold_design = np.delete(design, 1, axis=1)
            coefficients = _fit_least_squares(fold_design[~test_mask], human_effects[~test_mask])
        predictions[test_mask] = fold_design[test_mask] @ coefficients
    return predictions


def _build_design_matrix(features: np.ndarray) -> np.ndarray:
    """Return an intercept column followed by the standardized columns of `features`."""
    features = np.column_stack([features])
    scales = features.std(axis=0)
    standardized = (features - features.mean(axis=0)) / np.where(scales > 0, scales, 1)
    return np.column_stack([np.ones(len(features)), standardized])


def _fit_least_squares(design: np.ndarray, response: np.ndarray) -> np.ndarray:
    return np.linalg.lstsq(design, response, rcond=1e-10)[0]
