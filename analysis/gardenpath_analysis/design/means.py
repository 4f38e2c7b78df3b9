"""Condition means and their weighted sums, with cluster-robust t intervals.

Each function takes `rows` with a condition, a cell and a `value`. If it has a column `n`, each value is the
mean of that many observations. There is a result for each combination of the columns `keys`. The column that
`cluster` names, such as participant or item, identifies the independent units.
"""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import stats

from gardenpath_analysis.database import Record, iterate_groups
from gardenpath_analysis.design.contrasts import Contrast
from gardenpath_analysis.design.design import CELL_COLUMNS, Design

# Rounding keeps identical sentences from differing by floating-point error.
ROUNDING_DECIMALS = 10
# A model's float32 values for one prefix differ between sentences by up to this fraction of their size.
RELATIVE_TOLERANCE = 1e-5


def tabulate_contrast_weights(design: Design, contrasts: Sequence[Contrast]) -> pl.DataFrame:
    """Return a row for each nonzero weight of a contrast on a cell. Omnibus tests are omitted."""
    rows = [
        (contrast.name, contrast.kind, *cell, weight)
        for contrast in contrasts
        if not contrast.is_omnibus
        for cell, weight in zip(design.cells, contrast.weights, strict=True)
        if weight
    ]
    schema = dict.fromkeys(["contrast", "kind", *CELL_COLUMNS], pl.String) | {"weight": pl.Float64}
    return pl.DataFrame(rows, schema=schema, orient="row")


def compute_condition_means(rows: pl.DataFrame, keys: Sequence[str], cluster: str) -> pl.DataFrame:
    """Return the mean of `value` in each cell."""
    contributions = _compute_contributions(rows, keys, cluster).with_columns(weight=1.0)
    return _estimate_weighted_sums(contributions, [*keys, *CELL_COLUMNS], cluster)


def compute_mean_contrasts(
    rows: pl.DataFrame, keys: Sequence[str], cluster: str, weights: pl.DataFrame
) -> pl.DataFrame:
    """Test each contrast in `weights`, from `tabulate_contrast_weights`, whose cells all have rows.

    With every cluster in every cell, this is the paired t-test.
    """
    weights = weights.with_columns(cell_count=pl.len().over("contrast"))
    contributions = _compute_contributions(rows, keys, cluster).join(
        weights, on=CELL_COLUMNS, maintain_order="left"
    )
    has_all_cells = pl.col("cell_id").n_unique().over(*keys, "contrast") == pl.col("cell_count")
    return _estimate_weighted_sums(contributions.filter(has_all_cells), [*keys, "contrast", "kind"], cluster)


def compute_omnibus_tests(
    rows: pl.DataFrame, keys: Sequence[str], cluster: str, design: Design, contrasts: Sequence[Contrast]
) -> Iterator[Record]:
    """Yield an F test for each omnibus test in `contrasts` whose cells all have rows.

    With every cluster in every cell, this is Hotelling's T-squared test.
    """
    if not (omnibus_contrasts := [contrast for contrast in contrasts if contrast.is_omnibus]):
        return
    for key, contributions in iterate_groups(_compute_contributions(rows, keys, cluster), *keys):
        cell_indices = design.find_cell_indices(contributions[CELL_COLUMNS]).to_numpy()
        cluster_indices = contributions[cluster].rank("dense").to_numpy() - 1
        cell_means = np.bincount(cell_indices, contributions["contribution"].to_numpy(), len(design.cells))
        errors = np.zeros((cluster_indices.max() + 1, len(design.cells)))
        np.add.at(errors, (cluster_indices, cell_indices), contributions["error"].to_numpy())
        for contrast in omnibus_contrasts:
            is_weighted = np.abs(contrast.weights).sum(axis=0) > 0
            if not np.isin(is_weighted.nonzero(), cell_indices).all():
                continue
            cluster_count = np.unique(cluster_indices[is_weighted[cell_indices]]).size
            if test := _run_f_test(contrast.weights, cell_means, errors, cluster_count):
                yield key | contrast.to_record() | test


def _run_f_test(
    weights: np.ndarray, cell_means: np.ndarray, errors: np.ndarray, cluster_count: int
) -> Record | None:
    """Test whether `weights @ cell_means` is zero. Return None if its covariance is rank-deficient.

    `errors` has a row for each cluster and a column for each cell.
    """
    rank = np.linalg.matrix_rank(weights)
    contrast_errors = (errors @ weights.T).round(ROUNDING_DECIMALS)
    if cluster_count <= rank or np.linalg.matrix_rank(contrast_errors, 1e-8) < rank:
        return None
    estimates, df = weights @ cell_means, cluster_count - rank
    precision = np.linalg.pinv(contrast_errors.T @ contrast_errors, 1e-10)
    statistic = estimates @ precision @ estimates * df / (cluster_count * rank)
    return {
        "statistic": statistic,
        "numerator_df": rank,
        "df": df,
        "p_value": stats.f.sf(statistic, rank, df),
        "n_clusters": cluster_count,
    }


def _compute_contributions(rows: pl.DataFrame, keys: Sequence[str], cluster: str) -> pl.DataFrame:
    """Return each row's `contribution` to its cell's mean, and its contribution to that mean's `error`."""
    cell_keys = [*keys, *CELL_COLUMNS]
    count = pl.col("n") if "n" in rows.columns else pl.repeat(1, pl.len())
    total, cell_size = pl.col("value") * count, count.sum().over(cell_keys)
    return rows.select(
        *cell_keys,
        cluster,
        cell_id=pl.struct(CELL_COLUMNS).rank("dense"),
        contribution=total / cell_size,
        error=(total - count * total.sum().over(cell_keys) / cell_size) / cell_size,
    )


def _estimate_weighted_sums(contributions: pl.DataFrame, keys: Sequence[str], cluster: str) -> pl.DataFrame:
    """Return the sum of `contribution` times `weight` for each key, with its t test and 95% interval."""
    cluster_count = pl.len().cast(pl.Int64)
    variance = pl.col("error").pow(2).sum() * cluster_count / (cluster_count - 1)
    weighted = pl.col("contribution", "error") * pl.col("weight")
    magnitude = (pl.col("contribution") * pl.col("weight")).abs().sum()
    results = pl.col("estimate", "std_error")
    is_rounding_error = pl.max_horizontal(pl.col("estimate").abs(), "std_error") < pl.col("tolerance")
    sums = (
        contributions.group_by(*keys, cluster, maintain_order=True)
        .agg(weighted.sum(), magnitude=magnitude)
        .group_by(keys, maintain_order=True)
        .agg(
            n_clusters=cluster_count,
            estimate=pl.sum("contribution").round(ROUNDING_DECIMALS),
            std_error=pl.when(cluster_count > 1).then(variance.sqrt().round(ROUNDING_DECIMALS)),
            tolerance=pl.sum("magnitude") * RELATIVE_TOLERANCE,
        )
        # The product keeps a null std_error null.
        .with_columns(pl.when(is_rounding_error).then(results.abs() * 0).otherwise(results))
        .drop("tolerance")
    )
    estimate, std_error = sums["estimate"].to_numpy(), sums["std_error"].to_numpy()
    df = sums["n_clusters"].to_numpy() - 1.0
    t = estimate / np.where(std_error > 0, std_error, np.nan)
    margin = stats.t.ppf(0.975, df) * std_error
    return sums.with_columns(
        t=t, df=df, p_value=2 * stats.t.sf(np.abs(t), df), ci_low=estimate - margin, ci_high=estimate + margin
    )
