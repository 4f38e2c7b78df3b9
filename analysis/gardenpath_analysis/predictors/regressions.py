"""Regresses each study's mean reading times on each predictor, for its slope and held-out likelihood."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from gardenpath_analysis.database import (
    AnalysisParams,
    Database,
    Record,
    iterate_groups,
    run_query,
    store_rows,
)
from gardenpath_analysis.predictors.calibration import compute_likelihood_gains, fit_net_coefficients
from gardenpath_analysis.predictors.comparisons import COMPARISON_RELATIONS, store_comparisons
from gardenpath_analysis.predictors.features import (
    CONTROL_COLUMNS,
    FEATURE_RELATIONS,
    PREDICTOR_COLUMNS,
    read_features,
)
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.bootstrap import compute_percentile_interval, resample_cell_means

MIN_ITEM_COUNT = 5
MIN_ROWS_PER_COEFFICIENT = 5
# The relations that `store_regressions` queries, for the `reads` of its caller.
REGRESSION_RELATIONS = (
    "reading_measures",
    "segment_reading_times",
    *FEATURE_RELATIONS,
    *COMPARISON_RELATIONS,
)


@dataclass(frozen=True)
class Calibration:
    """The regression on a study's fillers that converts one predictor to milliseconds."""

    study: str
    measure: str
    predictor_id: int
    unit: str
    coefficients: np.ndarray  # from `fit_net_coefficients`


class RegressionFit(NamedTuple):
    coefficients: np.ndarray  # from `fit_net_coefficients`
    likelihood_gains: np.ndarray  # one per word or region
    summary: Record  # columns of `predictor_regressions`


def store_regressions(db: Database, params: AnalysisParams) -> list[Calibration]:
    """Fill `predictor_regressions`, append to `predictor_comparisons`, and return the fits to fillers."""
    summaries, calibrations = [], []
    all_times = run_query(db, load_query("predictors/mean_reading_times"))
    for key, reading_times in iterate_groups(all_times, "study", "measure", "unit"):
        features = read_features(db, key["study"], key["unit"])
        segments = features.join(reading_times, on=["sentence_id", "position"], maintain_order="left")
        for kind_key, kind_segments in iterate_groups(segments, "kind"):
            held_out_fits = {}
            for run_key, rows in iterate_groups(kind_segments, "predictor_id"):
                summary = (
                    key | kind_key | run_key | {"n_items": rows["item"].n_unique(), "n_segments": rows.height}
                )
                if failure := _find_failure_reason(rows, key["unit"]):
                    summaries.append(summary | {"failure": failure})
                    continue
                fit = _fit_regression(rows, key["unit"], params)
                summaries.append(summary | fit.summary)
                held_out_fits[run_key["predictor_id"]] = rows.select(
                    "item", "sentence_id", "position", fit=fit.likelihood_gains
                )
                if kind_key["kind"] == "filler":
                    calibrations.append(Calibration(**key, **run_key, coefficients=fit.coefficients))
            store_comparisons(db, key | {"target": kind_key["kind"]}, held_out_fits)
    store_rows(db, "predictor_regressions", summaries)
    return calibrations


def _find_failure_reason(rows: pl.DataFrame, unit: str) -> str | None:
    """Return the reason why the regression cannot be fitted to `rows`, or None if it can."""
    min_row_count = MIN_ROWS_PER_COEFFICIENT * (1 + len(CONTROL_COLUMNS[unit]) + len(PREDICTOR_COLUMNS[unit]))
    if rows["item"].n_unique() < MIN_ITEM_COUNT or rows.height < min_row_count:
        return f"needs {min_row_count} {unit}s from {MIN_ITEM_COUNT} items"
    for column in ("predictor", "rt_ms"):
        if rows[column].n_unique() == 1:
            return f"{column} does not vary"
    return None


def _fit_regression(rows: pl.DataFrame, unit: str, params: AnalysisParams) -> RegressionFit:
    controls, predictor = rows[CONTROL_COLUMNS[unit]].to_numpy(), rows[PREDICTOR_COLUMNS[unit]].to_numpy()
    reading_times, items = rows["rt_ms"].to_numpy(), rows["item"].rank("dense")
    coefficients = fit_net_coefficients(
        controls, predictor, reading_times, items.to_numpy(), params.bootstrap_samples, params.seed
    )
    # The reported slope includes spillover: it is the sum over the predictor's lags.
    slopes = coefficients[:, -predictor.shape[1] :].sum(axis=1)
    gains = compute_likelihood_gains(controls, predictor, reading_times, items.to_numpy())
    single_cell = np.zeros(len(gains), int)
    mean_gains = resample_cell_means(gains, single_cell, items, params.bootstrap_samples, params.seed)
    slope_low, slope_high = compute_percentile_interval(slopes[1:], items.n_unique())
    gain_low, gain_high = compute_percentile_interval(mean_gains, items.n_unique())
    summary = {
        "slope_ms": slopes[0],
        "ci_low": slope_low,
        "ci_high": slope_high,
        "likelihood_gain_nats": gains.mean(),
        "likelihood_gain_low": gain_low,
        "likelihood_gain_high": gain_high,
    }
    return RegressionFit(coefficients, gains, summary)
