"""Mixed models of trial-level readings on a predictor, with crossed intercepts for participants and items."""

from collections.abc import Iterator, Sequence

import polars as pl

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, Record, iterate_groups, run_query
from gardenpath_analysis.predictors.features import (
    CONTROL_COLUMNS,
    FEATURE_RELATIONS,
    PREDICTOR_COLUMNS,
    read_features,
)
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.mixed_model import Family, select_complete_rows
from gardenpath_analysis.stats.mixed_model_store import MIXED_MODEL_TABLES, fit_and_store_models
from gardenpath_analysis.stats.parallel_fitting import FitRequest
from gardenpath_analysis.stats.random_effects import add_random_effects

# A predictor has one value per word or region (segment), so the readings of a segment are not independent
# observations of it. From this mean number of readings per segment, the model has a random intercept for it.
MIN_READINGS_FOR_SEGMENT_INTERCEPT = 5


def store_mixed_models(db: Database, params: AnalysisParams) -> None:
    fit_and_store_models(db, list(_iterate_fit_requests(db, params.mixed_model_predictors)), params)


def _iterate_fit_requests(db: Database, requested_names: Sequence[str]) -> Iterator[FitRequest]:
    predictors = run_query(db, "SELECT predictor_id, predictor AS name, label FROM predictors")
    all_readings = run_query(db, load_query("predictors/trial_readings"))
    for key, readings in iterate_groups(all_readings, "study", "measure", "unit", "is_binary"):
        features = read_features(db, key["study"], key["unit"])
        response = "regression" if key["is_binary"] else "rt"
        responses = readings.select("sentence_id", "position", "participant", pl.col("value").alias(response))
        for predictor_id, label in _select_runs(predictors, features, requested_names):
            rows = responses.join(
                features.filter(predictor_id=predictor_id),
                on=["sentence_id", "position"],
                maintain_order="left",
            )
            if not rows.is_empty():
                yield _create_fit_request(key, rows, response, predictor_id, label)


def _create_fit_request(
    key: Record, rows: pl.DataFrame, response: str, predictor_id: int, label: str
) -> FitRequest:
    controls = [name for name in CONTROL_COLUMNS[key["unit"]] if rows[name].n_unique() > 1]
    fixed_formula = f"{response} ~ {' + '.join(PREDICTOR_COLUMNS[key['unit']] + controls)}"
    rows = rows.with_columns(segment=pl.struct("sentence_id", "position").rank("dense"))
    grouping_factors = ["participant", "item"]
    if rows.height >= MIN_READINGS_FOR_SEGMENT_INTERCEPT * rows["segment"].n_unique():
        grouping_factors.append("segment")
    formula = add_random_effects(rows, fixed_formula, grouping_factors, slopes=[])
    family: Family = "binomial" if key["is_binary"] else "gaussian"
    return FitRequest(
        key["study"],
        "predictor",
        f"{key['measure']} on {label}",
        select_complete_rows(rows, formula),
        formula,
        family,
        ["predictor"],
        about={"measure": key["measure"], "predictor_id": predictor_id},
    )


def _select_runs(
    predictors: pl.DataFrame, features: pl.DataFrame, requested_names: Sequence[str]
) -> list[tuple[int, str]]:
    """Return the predictor_id and label of the run for each of `requested_names`.

    A label selects its run. A predictor's name selects its run with the most rows in `features`, and a tie
    goes to the lowest predictor_id.
    """
    coverage = predictors.join(features["predictor_id"].value_counts(), on="predictor_id")
    ranked = coverage.sort("count", "predictor_id", descending=[True, False])
    runs: set[tuple[int, str]] = set()
    for name in requested_names:
        matches = ranked.filter((pl.col("name") == name) | (pl.col("label") == name))
        runs.update(matches.head(1).select("predictor_id", "label").rows())
    return sorted(runs)


ANALYSIS = Analysis(
    name="predictor_models",
    # It also reads the last fit_id of mixed_models. Declaring that would form a cycle with other writers.
    reads=["kept_readings", "reading_measures", "studies", *FEATURE_RELATIONS],
    writes=MIXED_MODEL_TABLES,
    run=store_mixed_models,
)
