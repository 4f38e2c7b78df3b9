"""Tests of the cluster bootstrap, on synthetic data."""

import numpy as np
import polars as pl
import pytest

from gardenpath_analysis.stats import bootstrap

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(2, 30))
CLUSTERS = pl.Series(RNG.choice(list("abcdef"), 30))


def test_weighted_statistics_equal_those_of_repeated_clusters():
    weights = bootstrap.sample_cluster_weights(CLUSTERS, 20, seed=1)
    cells = np.arange(30) % 2
    means = bootstrap.resample_cell_means(X, cells, CLUSTERS, 20, seed=1)
    for sample, row in enumerate(weights.astype(int)):
        assert sum(count for _, count in set(zip(CLUSTERS, row, strict=True))) == 6
        x, y = X.repeat(row), Y.repeat(row)
        assert bootstrap.compute_weighted_mean(X, weights)[sample] == pytest.approx(x.mean())
        assert bootstrap.compute_weighted_correlation(X, Y, weights)[sample] == pytest.approx(
            np.corrcoef(x, y)[0, 1]
        )
        assert means[sample, 1] == pytest.approx(x[cells.repeat(row) == 1].mean())


def test_weights_do_not_depend_on_row_order():
    forward, backward = (
        bootstrap.sample_cluster_weights(rows, 5, 0) for rows in (CLUSTERS, CLUSTERS.reverse())
    )
    assert (forward == backward[:, ::-1]).all()


def test_interval_coverage_is_95_percent_with_ten_clusters():
    weights = bootstrap.sample_cluster_weights(pl.Series(range(10)), 1000, 0)
    samples = np.random.default_rng(1).normal(size=(1500, 10))
    intervals = [
        bootstrap.compute_percentile_interval(bootstrap.compute_weighted_mean(x, weights), 10)
        for x in samples
    ]
    assert np.mean([low < 0 < high for low, high in intervals]) == pytest.approx(0.95, abs=0.02)
