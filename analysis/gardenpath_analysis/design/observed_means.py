"""Stores the participants' condition means: by position, by analysis region, and as reading profiles."""

from collections.abc import Sequence

import polars as pl
from scipy import stats

from gardenpath_analysis.database import Database, iterate_groups, run_query, store_rows
from gardenpath_analysis.design.design import CELL_COLUMNS
from gardenpath_analysis.design.means import compute_condition_means
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.design.variables import Variables, apply_transforms
from gardenpath_analysis.queries import load_query

# A figure has room for this many segments before and after the first critical one.
MAX_PROFILE_DISTANCE = 6


def store_position_means(db: Database) -> None:
    """Fill `reading_condition_means` for every study."""
    cluster_means = run_query(db, load_query("design/cluster_means"))
    for _, rows in iterate_groups(cluster_means, "study", "measure"):
        means = compute_condition_means(rows, ["study", "measure", "roi"], "cluster")
        store_rows(db, "reading_condition_means", means)


def store_analysis_region_means(db: Database, observations: Observations, group_labels: pl.DataFrame) -> None:
    """Append the means of `observations` to `design_means`, by cell and participant group."""
    cluster = "item" if observations.grain == "item" else "participant"
    cluster_means = observations.rows.group_by(
        "participant", cluster=cluster, condition="_condition", cell="_cell", maintain_order=True
    ).agg(value=pl.mean("_value"))
    means = _compute_within_participant_means(cluster_means, [], group_labels)
    store_rows(db, "design_means", [mean | observations.key_columns for mean in means.to_dicts()])


def store_reading_profiles(db: Database, study: str, group_labels: pl.DataFrame) -> None:
    """Append a study's means to `reading_profiles`, by segment, cell and participant group."""
    sql = load_query("design/profile_cluster_means", study=study, max_distance=MAX_PROFILE_DISTANCE)
    means = _compute_within_participant_means(
        run_query(db, sql), ["measure", "unit", "distance"], group_labels
    )
    examples = run_query(db, load_query("design/profile_examples", study=study))
    profiles = means.join(examples, on=[*CELL_COLUMNS, "unit", "distance"], maintain_order="left")
    store_rows(db, "reading_profiles", profiles.with_columns(study=pl.lit(study)))


def build_group_labels(variables: Variables) -> pl.DataFrame:
    """Return each participant's levels of `variables.groups`, joined into one label named `participants`."""
    levels = [pl.DataFrame(schema={"participant": pl.Int32, "participants": pl.String})]
    for name in variables.groups:
        rows = variables.read_imported_variable(name)
        levels.append(rows.select("participant", participants=apply_transforms(rows["value"], ["factor"])))
    return pl.concat(levels).group_by("participant").agg(pl.col("participants").str.join(", "))


def _compute_within_participant_means(
    cluster_means: pl.DataFrame, keys: Sequence[str], group_labels: pl.DataFrame
) -> pl.DataFrame:
    """Average `cluster_means` by `keys`, cell and participant group, with within-participant intervals.

    The intervals exclude each cluster's overall mean, such as a participant's reading speed, by Cousineau's
    normalization with Morey's correction. The error of a cluster with one cell is not normalized.
    """
    rows = cluster_means.join(group_labels, on="participant", how="left", maintain_order="left")
    cell_keys, cluster_keys = [*keys, *CELL_COLUMNS, "participants"], [*keys, "cluster"]
    error, cell_count = pl.col("error"), pl.len().over(cluster_keys)
    normalized_error = (error - error.mean().over(cluster_keys)) * (cell_count / (cell_count - 1)).sqrt()
    means = (
        rows.with_columns(error=pl.col("value") - pl.mean("value").over(cell_keys))
        .with_columns(error=pl.when(cell_count > 1).then(normalized_error).otherwise(error))
        .group_by(cell_keys, maintain_order=True)
        .agg(n_clusters=pl.len(), estimate=pl.mean("value"), std_error=error.std() / pl.len().sqrt())
    )
    margin = means["std_error"] * pl.Series(stats.t.ppf(0.975, means["n_clusters"].to_numpy() - 1.0))
    return means.with_columns(ci_low=means["estimate"] - margin, ci_high=means["estimate"] + margin)
