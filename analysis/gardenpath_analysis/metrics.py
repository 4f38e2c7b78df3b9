"""Writes the files that `dvc metrics`, `dvc plots` and `dvc exp` compare between experiments."""

from pathlib import Path
from typing import Any

import polars as pl

from gardenpath.atomic import write_json
from gardenpath.store.export import export_table
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.predictors.construction_section import NPZ_AGAINST_NPS
from gardenpath_analysis.report.blocks import replace_non_finite

# Rounding keeps floating-point error from appearing as a change in a metric.
SIGNIFICANT_DIGITS = 5
FEATURED_JOIN = "JOIN featured_predictors USING (study, predictor_id, predictor)"

# The last column of a query is the value, and the other columns are its key path in metrics.json. The path
# omits a predictor's model, so that changing the model changes a metric's value and not its name.
METRIC_QUERIES = {
    "accuracy_delta": """
        SELECT study, question_kind, responder, delta FROM qa_accuracy_comparisons JOIN studies USING (study)
        WHERE scoring = 'lenient' AND factor = contrast AND question_type = 'all' AND within_factor = 'all'
            AND source = 'run'""",
    "selectivity": """
        SELECT entry, role, arg_max(selectivity, revision_order)
        FROM probe_selectivity JOIN provenance USING (entry, revision)
        WHERE stage = 'roles' AND is_chosen_layer GROUP BY ALL""",
    "effect": """
        SELECT study, predictor, avg(effect)
        FROM predictor_effects JOIN featured_predictors USING (study, predictor_id) GROUP BY ALL""",
    "reading_time_r": f"""
        SELECT study, measure, predictor, pearson_r FROM reading_time_correlations {FEATURED_JOIN}""",
    "npz_against_nps_t": f"""
        SELECT study, predictor, t FROM construction_contrasts {FEATURED_JOIN} WHERE {NPZ_AGAINST_NPS}""",
    "held_out_r": f"SELECT study, measure, predictor, held_out_r FROM predictor_leaderboard {FEATURED_JOIN}",
    "replication": "SELECT replace(verdict, ' ', '_'), count(*) FROM replication GROUP BY ALL",
}
# dvc.yaml selects the axes of each plot by these column names.
PLOT_QUERIES = {
    "selectivity": "SELECT layer, avg(selectivity) AS selectivity FROM probe_selectivity GROUP BY ALL",
    "noise_floor": """
        SELECT completions, weighted_avg(signalling_fraction, n_words) AS signalling_fraction,
            weighted_avg(noise_floor, n_words) AS noise_floor
        FROM signalling_convergence WHERE noise_floor IS NOT NULL GROUP BY ALL""",
    "npz_against_nps": f"""
        SELECT study || ', ' || predictor AS test, t FROM construction_contrasts {FEATURED_JOIN}
        WHERE {NPZ_AGAINST_NPS} AND isfinite(t)""",
}


def write_metrics(db: Database, output_directory: Path) -> None:
    """Write metrics.json and plots/*.csv to `output_directory`."""
    metrics: dict[str, Any] = {}
    for name, sql in METRIC_QUERIES.items():
        for *parent_keys, leaf_key, value in _read_rounded_rows(db, sql).drop_nulls().rows():
            node = metrics
            for key in (name, *parent_keys):
                node = node.setdefault(key, {})
            node[leaf_key] = value
    write_json(output_directory / "metrics.json", metrics)
    plot_directory = output_directory / "plots"
    plot_directory.mkdir(exist_ok=True)
    for name, sql in PLOT_QUERIES.items():
        export_table(_read_rounded_rows(db, sql), plot_directory / f"{name}.csv")


def _read_rounded_rows(db: Database, sql: str) -> pl.DataFrame:
    rows = replace_non_finite(run_query(db, f"{sql} ORDER BY ALL"))
    return rows.with_columns(pl.selectors.float().round_sig_figs(SIGNIFICANT_DIGITS))
