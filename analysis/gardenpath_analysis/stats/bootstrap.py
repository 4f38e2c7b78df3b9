"""A seeded cluster bootstrap. A resample is a row of weights, so one matrix product computes all of them."""

from collections.abc import Iterator

import numpy as np
import polars as pl
from scipy import sparse, stats

# The number of cluster counts that are sampled at a time. A block of this size fits in the CPU cache.
BLOCK_SIZE = 200_000


def sample_cluster_weights(clusters: pl.Series, sample_count: int, seed: int) -> np.ndarray:
    """Return how often each row's cluster is drawn, as an array of resamples by rows.

    The result does not depend on the order of the rows.
    """
    cluster_indices = _index_clusters(clusters)
    blocks = _sample_cluster_counts(cluster_indices.max() + 1, sample_count, seed)
    return np.vstack([counts[:, cluster_indices] for counts in blocks])


def build_bootstrap_weights(clusters: pl.Series, sample_count: int, seed: int) -> np.ndarray:
    """Return unit weights for the observed data in row 0, followed by `sample_count` resamples."""
    return np.vstack([np.ones(len(clusters)), sample_cluster_weights(clusters, sample_count, seed)])


def compute_weighted_mean(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the mean of `values` for each row of `weights`, or NaN where the row is all zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return weights @ values / weights.sum(axis=-1)


def compute_weighted_correlation(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return Pearson's r for each row of `weights`, or NaN where `x` or `y` is constant."""
    x, y = x - x.mean(), y - y.mean()
    mean_x, mean_y = compute_weighted_mean(x, weights), compute_weighted_mean(y, weights)
    variance_x = compute_weighted_mean(x * x, weights) - mean_x**2
    variance_y = compute_weighted_mean(y * y, weights) - mean_y**2
    has_variance = (variance_x > 1e-12 * x.var()) & (variance_y > 1e-12 * y.var())
    covariance = compute_weighted_mean(x * y, weights) - mean_x * mean_y
    return covariance / np.sqrt(np.where(has_variance, variance_x * variance_y, np.nan))


def compute_percentile_interval(
    estimates: np.ndarray, cluster_count: int
) -> tuple[float | None, float | None]:
    """Return the 95% confidence interval from the resamples' `estimates`.

    The unadjusted percentile interval is too narrow for a small `cluster_count`, so it is expanded by the
    ratio of the t quantile to the normal quantile.
    """
    estimates = estimates[np.isfinite(estimates)]
    if cluster_count < 2 or estimates.size == 0:
        return None, None
    df = cluster_count - 1
    tail_probability = stats.norm.sf(stats.t.ppf(0.975, df) * np.sqrt(cluster_count / df))
    low, high = np.quantile(estimates, [tail_probability, 1 - tail_probability])
    return float(low), float(high)


def resample_cell_means(
    values: np.ndarray, cell_indices: np.ndarray, clusters: pl.Series, sample_count: int, seed: int
) -> np.ndarray:
    """Resample `clusters`, and return the mean of `values` as an array of resamples by cells."""
    cluster_indices = _index_clusters(clusters)
    sums = sparse.csr_array((values, (cluster_indices, cell_indices)))
    row_counts = sparse.csr_array((np.ones(len(values)), (cluster_indices, cell_indices)))
    with np.errstate(invalid="ignore"):
        blocks = _sample_cluster_counts(cluster_indices.max() + 1, sample_count, seed)
        return np.vstack([(counts @ sums) / (counts @ row_counts) for counts in blocks])


def _index_clusters(clusters: pl.Series) -> np.ndarray:
    return clusters.rank("dense").to_numpy().astype(np.intp) - 1


def _sample_cluster_counts(cluster_count: int, sample_count: int, seed: int) -> Iterator[np.ndarray]:
    """Yield blocks of resamples by clusters, which hold how often each cluster is drawn."""
    rng = np.random.default_rng(seed)
    samples_per_block = max(1, BLOCK_SIZE // cluster_count)
    for start in range(0, sample_count, samples_per_block):
        draws = rng.integers(
            cluster_count, size=(min(samples_per_block, sample_count - start), cluster_count)
        )
        draws += cluster_count * np.arange(len(draws))[:, None]
        yield np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape).astype(float)
