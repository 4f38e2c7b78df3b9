"""Fits the mixed models of each study's design in each analysis region, and stores their tests."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import polars as pl

from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.database import AnalysisParams, Database, Record, store_rows
from gardenpath_analysis.design.contrasts import Contrast, build_design_contrasts
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.design.findings import create_findings
from gardenpath_analysis.design.formulas import RESPONSES_BY_KIND, PlannedModel, list_planned_models
from gardenpath_analysis.design.means import compute_mean_contrasts, tabulate_contrast_weights
from gardenpath_analysis.design.observations import Observations, read_observations
from gardenpath_analysis.design.observed_means import (
    build_group_labels,
    store_analysis_region_means,
    store_position_means,
    store_reading_profiles,
)
from gardenpath_analysis.design.participant_groups import find_participant_groups
from gardenpath_analysis.design.requests import build_design_request, build_empty_request
from gardenpath_analysis.design.section import build_sections
from gardenpath_analysis.design.variables import Variables
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.mixed_model import MixedModelFit
from gardenpath_analysis.stats.mixed_model_store import MIXED_MODEL_TABLES, fit_and_store_models, store_fit
from gardenpath_analysis.stats.parallel_fitting import FitRequest

STUDIES_WITH_RESPONSES_SQL = "SELECT study FROM readings UNION SELECT study FROM trial_order ORDER BY 1"
UNITS_BY_RESPONSE = {"log_rt": "log ms", "rating": "points", "z_rating": "SDs"}


class _PendingFit(NamedTuple):
    request: FitRequest
    # For each contrast to store, the columns of its row in `design_tests` that don't come from the fit.
    columns_by_contrast: dict[str, Record]


def store_design_results(db: Database, params: AnalysisParams) -> None:
    """Store the condition means, mixed models and tests of every study that has human responses."""
    for study, measure in db.sql(load_query("design/unmarked_measures")).fetchall():
        request = FitRequest(study, "design", measure, pl.DataFrame(), "", about={"measure": measure})
        _store_failure(db, request, "no critical word or region is marked")
    store_position_means(db)
    for (study,) in db.sql(STUDIES_WITH_RESPONSES_SQL).fetchall():
        _store_study_results(db, study, params)


def _store_study_results(db: Database, study: str, params: AnalysisParams) -> None:
    variables = Variables(db, study, find_participant_groups(db, study))
    group_labels = build_group_labels(variables)
    store_reading_profiles(db, study, group_labels)
    pending_fits: list[_PendingFit] = []
    tests: list[Record] = []
    for observations in read_observations(db, study):
        store_analysis_region_means(db, observations, group_labels)
        design = Design.from_study(db, study, observations.cells)
        if observations.grain == "condition":
            tests += _estimate_contrasts_from_means(observations, design)
        else:
            pending_fits += _prepare_fits(db, observations, design, variables)
    tests += _fit_models(db, pending_fits, params)
    store_rows(
        db, "design_tests", [test | {"test_order": order} for order, test in enumerate(tests, start=1)]
    )


def _prepare_fits(
    db: Database, observations: Observations, design: Design, variables: Variables
) -> Iterator[_PendingFit]:
    """Yield the planned models of `observations`. Store a failure for each one that can't be built."""
    for model in list_planned_models(design.plan, observations.kind):
        try:
            request, contrasts = build_design_request(observations, model, design, variables)
        except ValueError as error:
            _store_failure(db, build_empty_request(observations, model), str(error))
            continue
        model_columns = _build_model_columns(observations, model)
        columns_by_contrast = {
            contrast.name: _add_contrast_columns(model_columns, contrast, design)
            for contrast in contrasts
            # Residuals and z-scores remove each participant's mean, and with it any difference between them.
            if not contrast.is_between_participants or model.response == "rating"
        }
        yield _PendingFit(request, columns_by_contrast)


def _fit_models(db: Database, pending_fits: Sequence[_PendingFit], params: AnalysisParams) -> list[Record]:
    """Fit and store the models, and return a row of `design_tests` for each estimable contrast."""
    fits = fit_and_store_models(db, [pending_fit.request for pending_fit in pending_fits], params)
    tests = []
    for (_, columns_by_contrast), (fit_id, fit) in zip(pending_fits, fits, strict=True):
        for test in fit.contrasts.iter_rows(named=True):
            is_estimable = test["estimate"] is not None or test["p_value"] is not None
            if is_estimable and test["term"] in columns_by_contrast:
                tests.append(columns_by_contrast[test["term"]] | test | {"fit_id": fit_id})
    return tests


def _estimate_contrasts_from_means(observations: Observations, design: Design) -> list[Record]:
    """Return rows of `design_tests` with only an estimate, since condition means allow no test."""
    contrasts = build_design_contrasts(design)
    rows = observations.rows.rename({"_condition": "condition", "_cell": "cell", "_value": "value"})
    results = compute_mean_contrasts(rows, [], "participant", tabulate_contrast_weights(design, contrasts))
    estimates = dict(results["contrast", "estimate"].rows())
    response = RESPONSES_BY_KIND[observations.kind].estimated
    model = PlannedModel(
        "default", None, response, is_main=True, is_asked=True, gives_estimate=True, gives_test=False
    )
    model_columns = _build_model_columns(observations, model)
    return [
        model_columns | contrast.to_record() | {"estimate": estimates[contrast.name]}
        for contrast in contrasts
        if contrast.name in estimates
    ]


def _build_model_columns(observations: Observations, model: PlannedModel) -> Record:
    """Return the columns of `design_tests` that are the same for all of a model's contrasts."""
    if observations.is_binary:
        unit = "log odds" if observations.grain == "trial" else "as a proportion"
    else:
        unit = UNITS_BY_RESPONSE.get(model.response, f"ms per {observations.unit}")
    return {
        **observations.key_columns,
        **vars(model),
        "place_size": observations.mean_segment_count,
        "estimate_unit": unit,
    }


def _add_contrast_columns(model_columns: Record, contrast: Contrast, design: Design) -> Record:
    unit = model_columns["estimate_unit"]
    for name in contrast.slopes:
        transforms = design.plan.transforms.get(name, [])
        scale = "SD" if "z" in transforms else "unit"
        variable = f"log {name}" if "log" in transforms else name
        unit += f" per {scale} of {variable}"
    return {
        **model_columns,
        **contrast.to_record(),
        "estimate_unit": unit,
        "gives_test": model_columns["gives_test"] or contrast.is_between_participants,
    }


def _store_failure(db: Database, request: FitRequest, reason: str) -> None:
    store_fit(db, request, MixedModelFit(request.formula, request.family, reml=False, failure=reason))


DESIGN_MODELS = Analysis(
    name="design_models",
    # The views that apply exclusions read `answer_scores`, for `min_accuracy` and `wrong_answers`.
    # `mixed_models` is omitted: only its next fit_id is read, and its writers would form a cycle.
    reads=(
        "excluded_trials",
        "factor_levels",
        "human_qa_results",
        "kept_ratings",
        "kept_readings",
        "leading_predictors",
        "length_corrections",
        "questions",
        "reading_measures",
        "readings",
        "roi_readings",
        "segment_places",
        "segment_predictors",
        "segments",
        "sentence_factors",
        "sentences",
        "studies",
        "trial_order",
        "variables",
        "words",
    ),
    writes=(
        "design_means",
        "design_tests",
        *MIXED_MODEL_TABLES,
        "reading_condition_means",
        "reading_profiles",
    ),
    run=store_design_results,
    findings=create_findings,
    section=build_sections,
    part=ReportPart.USER_STUDIES,
)
