"""Converts each predictor's effects to milliseconds, and compares them with the human effects.

In an array of draws, index 0 is the estimate and each later index is a bootstrap resample.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np
import polars as pl

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import (
    AnalysisParams,
    Database,
    Record,
    iterate_groups,
    run_query,
    store_rows,
)
from gardenpath_analysis.predictors.features import CONTROL_COLUMNS, PREDICTOR_COLUMNS, read_features
from gardenpath_analysis.predictors.regressions import REGRESSION_RELATIONS, Calibration, store_regressions
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.bootstrap import (
    build_bootstrap_weights,
    compute_percentile_interval,
    compute_weighted_mean,
)

SPAN_LENGTHS_QUERY = """
    SELECT sentence_id, count(*) AS span_length FROM segments WHERE in_effect_span AND unit = ? GROUP BY 1
"""


def store_predicted_effects(db: Database, params: AnalysisParams) -> None:
    calibrations = store_regressions(db, params)
    languages = dict(db.sql("SELECT study, language FROM studies").fetchall())
    get_span_sums = cache(partial(_sum_span_features, db))
    all_pairs = run_query(db, load_query("predictors/sentence_pairs"))
    predictions = []
    for key, pairs in iterate_groups(all_pairs, "study", "measure"):
        study, measure = key["study"], key["measure"]
        for calibration in _select_calibrations(calibrations, study, measure, languages, params):
            span_sums = get_span_sums(study, calibration.unit)
            predictions += [key | row for row in _predict_calibrated(pairs, calibration, span_sums, params)]
        effects = run_query(db, load_query("predictors/in_sample_effects", study=study, measure=measure))
        predictions += [
            key | {"calibrated_on": study} | row for row in _predict_in_sample(pairs, effects, params)
        ]
    store_rows(db, "predicted_effects", predictions)


def _select_calibrations(
    calibrations: Sequence[Calibration],
    study: str,
    measure: str | None,
    languages: dict[str, str],
    params: AnalysisParams,
) -> list[Calibration]:
    """Return at most one of `calibrations` for each predictor, in order of predictor_id.

    It is the one for `study` and `measure`, or else the first one for `params.calibration_study` if that
    study has the same language.
    """
    selected: dict[int, Calibration] = {}
    for calibration in calibrations:
        if (calibration.study, calibration.measure) == (study, measure):
            selected[calibration.predictor_id] = calibration
        elif (
            calibration.study == params.calibration_study and languages[calibration.study] == languages[study]
        ):
            selected.setdefault(calibration.predictor_id, calibration)
    return [selected[predictor_id] for predictor_id in sorted(selected)]


def _sum_span_features(db: Database, study: str, unit: str) -> pl.DataFrame:
    """Sum the regression's columns over each effect span that a predictor covers completely."""
    features = pl.col(CONTROL_COLUMNS[unit] + PREDICTOR_COLUMNS[unit])
    return (
        read_features(db, study, unit)
        .filter("in_effect_span")
        .group_by("predictor_id", "sentence_id")
        .agg(features.cast(pl.Float64).sum(), intercept=pl.len().cast(pl.Int64))
        .join(run_query(db, SPAN_LENGTHS_QUERY, unit), on="sentence_id")
        .filter(pl.col("intercept") == pl.col("span_length"))
    )


def _predict_calibrated(
    pairs: pl.DataFrame, calibration: Calibration, span_sums: pl.DataFrame, params: AnalysisParams
) -> Iterator[Record]:
    """Apply `calibration` to the difference in `span_sums` between the two sentences of each pair."""
    columns = ["intercept", *CONTROL_COLUMNS[calibration.unit], *PREDICTOR_COLUMNS[calibration.unit]]
    predictor_sums = span_sums.filter(predictor_id=calibration.predictor_id)
    for id_column in ("first_id", "second_id"):
        pairs = pairs.join(
            predictor_sums, left_on=id_column, right_on="sentence_id", suffix="_second", maintain_order="left"
        )
    differences = pairs.with_columns(pl.col(name) - pl.col(f"{name}_second") for name in columns)
    key = {
        "predictor_id": calibration.predictor_id,
        "method": "calibrated",
        "calibrated_on": calibration.study,
    }
    for row in _predict_cells(differences, columns, calibration.coefficients, params):
        yield key | row


def _predict_in_sample(
    pairs: pl.DataFrame, effects: pl.DataFrame, params: AnalysisParams
) -> Iterator[Record]:
    """Multiply each predictor's `effects` by its `slope_ms`, which is the same in every resample."""
    for key, predictor_effects in iterate_groups(effects, "predictor_id"):
        covered_pairs = pairs.join(predictor_effects, on=["item", "cell"], maintain_order="left")
        slopes = np.full((1 + params.bootstrap_samples, 1), predictor_effects["slope_ms"][0])
        for row in _predict_cells(covered_pairs, ["effect"], slopes, params):
            yield key | {"method": "in_sample"} | row


def _predict_cells(
    pairs: pl.DataFrame, columns: list[str], coefficients: np.ndarray, params: AnalysisParams
) -> Iterator[Record]:
    """Yield the predicted effect of each cell of `pairs`, with the observed effect if there is one.

    `coefficients` has a row for each draw, and a column for each of `columns`.
    """
    for key, cell_pairs in iterate_groups(pairs, "construction", "compared_cell", "per_word"):
        item_count = cell_pairs["item"].n_unique()
        # These draws are paired with the calibration's, so they need a different seed to be independent.
        weights = build_bootstrap_weights(cell_pairs["item"], params.bootstrap_samples, params.seed + 1)
        differences = cell_pairs[columns].to_numpy() / cell_pairs[["divisor"]].to_numpy()
        predicted = (weights @ differences * coefficients).sum(axis=1) / weights.sum(axis=1)
        low, high = compute_percentile_interval(predicted[1:], item_count)
        row = key | {"cell": key["compared_cell"], "n_items": item_count}
        row |= {"predicted_ms": predicted[0], "predicted_low": low, "predicted_high": high}
        if cell_pairs["measure"][0] is not None:
            observed = compute_weighted_mean(cell_pairs["effect_ms"].to_numpy(), weights)
            row |= _compare_with_observed(predicted, observed, item_count if cell_pairs["by_item"][0] else 0)
        yield row


def _compare_with_observed(predicted: np.ndarray, observed: np.ndarray, observed_item_count: int) -> Record:
    """Return the observed effect and the proportion explained, from the draws `predicted` and `observed`.

    The proportion has a confidence interval only if that of the observed effect excludes 0.
    """
    low, high = compute_percentile_interval(observed[1:], observed_item_count)
    proportions = predicted / np.where(observed == 0, np.nan, observed)
    row = {
        "observed_ms": observed[0],
        "observed_low": low,
        "observed_high": high,
        "share_explained": proportions[0],
    }
    if low is not None and high is not None and low * high > 0:
        row["share_low"], row["share_high"] = compute_percentile_interval(
            proportions[1:], observed_item_count
        )
    return row


ANALYSIS = Analysis(
    name="milliseconds",
    reads=[
        "contrast_pairs",
        "human_effects",
        "predictor_effects_by_aggregate",
        "reading_settings",
        "reading_time_correlations",
        "segments",
        "studies",
        "words",
        *REGRESSION_RELATIONS,
    ],
    writes=["predicted_effects", "predictor_comparisons", "predictor_regressions"],
    run=store_predicted_effects,
)
