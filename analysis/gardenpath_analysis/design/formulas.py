"""The models that an analysis plan requests: each formula, and the responses that it is fitted to."""

from dataclasses import dataclass
from typing import NamedTuple

from gardenpath.formula import get_formula_response, get_formula_terms, list_formula_variables
from gardenpath.studies.plan import LAGGABLE_RESPONSES, LAGGED_VARIABLE_PATTERN, AnalysisPlan


class ResponsePair(NamedTuple):
    """The response whose model gives an effect's estimate, and the one whose model gives its test."""

    estimated: str
    tested: str


RESPONSES_BY_KIND = {
    "duration": ResponsePair("rt", "log_rt"),
    "binary": ResponsePair("regression", "regression"),
    "accuracy": ResponsePair("accuracy", "accuracy"),
    "rating": ResponsePair("rating", "z_rating"),
    "choice": ResponsePair("rating", "rating"),
}
RESIDUAL_RESPONSE = "residual_rt"


@dataclass(frozen=True)
class PlannedModel:
    """One model. Its fields other than `terms` are the columns of `design_tests` with the same names."""

    formula_name: str
    terms: str | None  # The formula's right side. None for the default.
    response: str
    is_main: bool
    is_asked: bool
    gives_estimate: bool
    gives_test: bool


class _PlannedFormula(NamedTuple):
    name: str
    terms: str | None
    requested_responses: set[str]


def list_planned_models(plan: AnalysisPlan, response_kind: str) -> list[PlannedModel]:
    """Return the models to fit to one kind of response, with those of the main formula first.

    A formula for one response of a `ResponsePair` is fitted to the other too, so that each effect has both an
    estimate and a test.
    """
    models = []
    for index, formula in enumerate(_list_formulas(plan, response_kind)):
        responses = RESPONSES_BY_KIND[response_kind]
        if RESIDUAL_RESPONSE in formula.requested_responses:
            responses = ResponsePair(RESIDUAL_RESPONSE, RESIDUAL_RESPONSE)
        models += [
            PlannedModel(
                formula.name,
                formula.terms,
                response,
                is_main=index == 0,
                is_asked=response in formula.requested_responses,
                gives_estimate=response == responses.estimated,
                gives_test=response == responses.tested,
            )
            for response in dict.fromkeys(responses)
        ]
    return models


def _list_formulas(plan: AnalysisPlan, response_kind: str) -> list[_PlannedFormula]:
    """Return the plan's formulas for `response_kind`, then the default if they leave a response uncovered."""
    formulas = [
        _PlannedFormula(name, get_formula_terms(formula), responses)
        for name, formula in plan.formulas.items()
        if (responses := _find_requested_responses(formula, response_kind))
    ]
    covered_responses = {response for formula in formulas for response in formula.requested_responses}
    if remaining_responses := set(RESPONSES_BY_KIND[response_kind]) - covered_responses:
        name = "the default" if "default" in plan.formulas and formulas else "default"
        formulas.append(_PlannedFormula(name, None, remaining_responses))
    return formulas


def _find_requested_responses(formula: str, response_kind: str) -> set[str]:
    """Return the responses of `response_kind` that `formula` applies to."""
    responses, is_duration = RESPONSES_BY_KIND[response_kind], response_kind == "duration"
    response = get_formula_response(formula)
    if response is None:
        return set(responses) if is_duration or not _has_lagged_reading_time(formula) else set()
    if response in responses or (response == RESIDUAL_RESPONSE and is_duration):
        return {response}
    return set()


def _has_lagged_reading_time(formula: str) -> bool:
    matches = (LAGGED_VARIABLE_PATTERN.fullmatch(variable) for variable in list_formula_variables(formula))
    return any(match and match[1] in LAGGABLE_RESPONSES for match in matches)
