"""Tests each study's design contrasts on each predictor's values. It needs no human data."""

import polars as pl

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, iterate_groups, run_query, store_rows
from gardenpath_analysis.design.contrasts import build_design_contrasts
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.design.means import (
    compute_condition_means,
    compute_mean_contrasts,
    compute_omnibus_tests,
    tabulate_contrast_weights,
)
from gardenpath_analysis.queries import load_query

KEY_COLUMNS = ["study", "predictor_id", "roi"]


def store_predictor_contrasts(db: Database, params: AnalysisParams) -> None:
    all_values = run_query(db, load_query("predictors/norming_values"))
    for key, values in iterate_groups(all_values, "study"):
        design = Design.from_study(db, key["study"])
        contrasts = build_design_contrasts(design)
        weights = tabulate_contrast_weights(design, contrasts)
        store_rows(db, "design_contrasts", weights.with_columns(study=pl.lit(key["study"])))
        terms = [
            key | contrast.to_record() | {"term_order": term_order}
            for term_order, contrast in enumerate(contrasts, start=1)
        ]
        store_rows(db, "design_terms", terms)

        means = compute_condition_means(values, KEY_COLUMNS, "item")
        store_rows(db, "predictor_condition_means", means.rename({"n_clusters": "n_items"}))
        estimates = compute_mean_contrasts(values, KEY_COLUMNS, "item", weights)
        store_rows(db, "predictor_contrasts", estimates.rename({"n_clusters": "n_items"}))
        span_values = values.filter(pl.col("roi").is_null())
        tests = compute_omnibus_tests(span_values, KEY_COLUMNS, "item", design, contrasts)
        store_rows(db, "predictor_omnibus_tests", [test | {"n_items": test["n_clusters"]} for test in tests])


ANALYSIS = Analysis(
    name="norming",
    reads=[
        "factor_levels",
        "predictions",
        "predictors",
        "segment_predictors",
        "segments",
        "sentence_factors",
        "sentences",
        "span_predictors",
        "studies",
    ],
    writes=[
        "design_contrasts",
        "design_terms",
        "predictor_condition_means",
        "predictor_contrasts",
        "predictor_omnibus_tests",
    ],
    run=store_predictor_contrasts,
)
