"""Regresses reading times on a predictor with the controls (full model), and on the controls alone (reduced).

Arrays have one row per word or region, and `clusters` labels the rows that are resampled or held out
together. Each cluster's cross-products are summed once, so a bootstrap resample or a fold is one small solve.
"""

import numpy as np
import polars as pl
from scipy import sparse, stats

from gardenpath_analysis.stats.bootstrap import build_bootstrap_weights

FOLD_COUNT = 10
# Negligible relative to any real variance. It makes the slope of a constant or duplicated column unique.
RIDGE_PENALTY = 1e-8


def fit_net_coefficients(
    controls: np.ndarray,
    predictor: np.ndarray,
    reading_times: np.ndarray,
    clusters: np.ndarray,
    bootstrap_samples: int = 2000,
    seed: int = 0,
) -> np.ndarray:
    """Return the full model's coefficients minus the reduced model's, for [intercept, controls, predictor].

    Row 0 is the fit to the original data, and each later row the fit to a resample of `clusters`. The dot
    product of a row with the difference between two sentences in those columns is the number of milliseconds
    that `predictor` adds to the effect that `controls` predict.
    """
    cluster_labels, cluster_indices = np.unique(clusters, return_inverse=True)
    weights = build_bootstrap_weights(pl.Series(cluster_labels), bootstrap_samples, seed)
    full, reduced = _fit_nested_models(controls, predictor, reading_times, cluster_indices, weights)
    return full - reduced


def compute_likelihood_gains(
    controls: np.ndarray, predictor: np.ndarray, reading_times: np.ndarray, clusters: np.ndarray
) -> np.ndarray:
    """Return each row's gain in log-likelihood from `predictor`, under fits with its cluster held out."""
    row_count = len(clusters)
    folds = np.unique(clusters, return_inverse=True)[1] % FOLD_COUNT
    training_weights = 1 - np.eye(folds.max() + 1)
    design = np.column_stack([np.ones(row_count), controls, predictor])

    def compute_log_likelihoods(coefficients: np.ndarray) -> np.ndarray:
        residuals = reading_times - coefficients @ design.T
        residual_sd = np.sqrt(np.average(residuals**2, axis=1, weights=training_weights[:, folds]))
        return stats.norm.logpdf(residuals[folds, np.arange(row_count)], scale=residual_sd[folds])

    full, reduced = _fit_nested_models(controls, predictor, reading_times, folds, training_weights)
    return compute_log_likelihoods(full) - compute_log_likelihoods(reduced)


def _fit_nested_models(
    controls: np.ndarray,
    predictor: np.ndarray,
    response: np.ndarray,
    cluster_indices: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the least-squares coefficients of the full and the reduced model, for each row of `weights`.

    `weights` has one column per cluster. The reduced model's coefficients for `predictor` are 0.
    """
    row_count = len(cluster_indices)
    features = np.column_stack([controls, predictor])
    means, scales = features.mean(axis=0), features.std(axis=0)
    scales[scales < 1e-9] = 1
    columns = np.column_stack([np.ones(row_count), (features - means) / scales, response])
    column_count = columns.shape[1]
    membership = sparse.csr_array((np.ones(row_count), (cluster_indices, np.arange(row_count))))
    cluster_products = np.hstack([membership @ (columns * column[:, None]) for column in columns.T])
    cross_products = (weights @ cluster_products).reshape(-1, column_count, column_count)

    def solve_normal_equations(term_count: int) -> np.ndarray:
        coefficients = np.zeros((len(weights), column_count - 1))
        gram = cross_products[:, :term_count, :term_count] + RIDGE_PENALTY * np.eye(term_count)
        coefficients[:, :term_count] = np.linalg.solve(gram, cross_products[:, :term_count, -1:])[..., 0]
        # Convert from standardized features to the original units.
        coefficients[:, 1:] /= scales
        coefficients[:, 0] -= coefficients[:, 1:] @ means
        return coefficients

    return solve_normal_equations(column_count - 1), solve_normal_equations(1 + controls.shape[1])
