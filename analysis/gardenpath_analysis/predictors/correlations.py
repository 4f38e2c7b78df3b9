"""Correlates each predictor, and the length baseline, with condition-by-region mean reading times."""

import numpy as np
import polars as pl
from scipy import stats

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import (
    AnalysisParams,
    Database,
    Record,
    iterate_groups,
    run_query,
    store_rows,
)
from gardenpath_analysis.predictors import reading_time_section
from gardenpath_analysis.predictors.reading_time_findings import list_correlation_questions

# A partial correlation has n - 3 degrees of freedom.
MIN_CELL_COUNT = 4
# A sentence-level predictor is excluded: its value is assigned to the critical word, which would inflate r.
CELL_MEANS_QUERY = "FROM reading_cell_means ANTI JOIN sentence_predictors USING (predictor_id) ORDER BY ALL"


def store_correlations(db: Database, params: AnalysisParams) -> None:
    means = run_query(db, CELL_MEANS_QUERY)
    correlations = [
        key | _compute_correlations(cells)
        for key, cells in iterate_groups(means, "study", "measure", "predictor_id", "unit", "baseline")
        if cells.height >= MIN_CELL_COUNT and _has_variance(cells["value"]) and _has_variance(cells["rt_ms"])
    ]
    store_rows(db, "reading_time_correlations", correlations)


def _compute_correlations(cells: pl.DataFrame) -> Record:
    """Return the predictor's correlation and, where they are defined, the baseline's and the partial one."""
    regression = stats.linregress(cells["value"], cells["rt_ms"])
    result = {
        "n_cells": cells.height,
        "pearson_r": regression.rvalue,
        "p_value": regression.pvalue,
        "slope_ms": regression.slope,
    }
    if not _has_variance(cells["baseline_value"]):
        return result
    matrix = np.corrcoef(cells.select("rt_ms", "value", "baseline_value").to_numpy().T)
    predictor_r, baseline_r, predictor_baseline_r = matrix[0, 1], matrix[0, 2], matrix[1, 2]
    result["baseline_r"] = baseline_r
    residual_variance_product = (1 - baseline_r**2) * (1 - predictor_baseline_r**2)
    if residual_variance_product > 1e-10:
        residual_covariance = predictor_r - baseline_r * predictor_baseline_r
        partial_r = np.clip(residual_covariance / np.sqrt(residual_variance_product), -1, 1)
        df = cells.height - 3
        result |= {"partial_r": partial_r, "partial_p_value": stats.beta.sf(partial_r**2, 0.5, df / 2)}
    return result


def _has_variance(values: pl.Series) -> bool:
    return bool(np.ptp(values.to_numpy()) > 1e-9)


ANALYSIS = Analysis(
    name="correlations",
    reads=["predictors", "reading_cell_means", "sentence_predictors"],
    writes=["reading_time_correlations"],
    run=store_correlations,
    findings=list_correlation_questions,
    section=reading_time_section.build_section,
)
