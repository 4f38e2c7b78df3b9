"""Builds the `FitRequest` for one planned model of some observations, with the contrasts to test in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import polars as pl

from gardenpath.formula import list_formula_variables, parse_formula
from gardenpath_analysis.design.contrasts import (
    Contrast,
    build_design_contrasts,
    build_slope_contrasts,
    compute_coefficient_weights,
)
from gardenpath_analysis.design.design import CELL_INDEX_COLUMN, Design
from gardenpath_analysis.design.formulas import RESIDUAL_RESPONSE, PlannedModel
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.design.variables import Variables, apply_transforms
from gardenpath_analysis.stats.coding import (
    Codes,
    build_sum_codes,
    expand_formula,
    make_unique_name,
)
from gardenpath_analysis.stats.parallel_fitting import FitRequest
from gardenpath_analysis.stats.random_effects import add_random_effects, has_variation_within

# The grouping factors of the random effects.
GROUPING_FACTORS = ["participant", "item"]
OBSERVATION_CELL_COLUMNS = ["_condition", "_cell"]
# A variable with more levels is controlled for, but its levels are not compared.
MAX_COMPARED_LEVELS = 6


class _CodedFactors(NamedTuple):
    design: Design  # split by the variables whose levels are compared
    rows: pl.DataFrame  # with the coded columns
    cell_codes: pl.DataFrame  # the coded columns, with a row for each cell
    codes: Codes


def build_empty_request(observations: Observations, model: PlannedModel) -> FitRequest:
    """Return the request without rows or contrasts, which is enough to store a failure under."""
    location = observations.analysis_region if observations.roi is None else f"roi {observations.roi}"
    is_logistic = observations.is_binary and observations.grain == "trial"
    return FitRequest(
        observations.study,
        "design",
        f"{observations.measure}, {location}, {model.response}, {model.formula_name}",
        pl.DataFrame(),
        f"{model.response} ~ {model.terms or ''}",
        "binomial" if is_logistic else "gaussian",
        # Each logistic test is a refit, and the contrasts cover the default formula's coefficients.
        tested_terms=None if model.terms else [],
        about={
            "measure": observations.measure,
            "place": observations.analysis_region,
            "roi": observations.roi,
            "response": model.response,
            "formula": model.formula_name,
        },
    )


def build_design_request(
    observations: Observations, model: PlannedModel, design: Design, variables: Variables
) -> tuple[FitRequest, list[Contrast]]:
    """Return the request, and the contrasts that it tests.

    A formula without random effects gets uncorrelated ones, with every slope that the design supports.

    Raises:
        ValueError: If a variable of the formula has no values, has one level, or can't be transformed.
    """
    terms = model.terms or _build_default_terms(observations, design, variables)
    variable_names = [
        name
        for name in list_formula_variables(terms)
        if name not in (*design.factors, "condition", *GROUPING_FACTORS)
    ]
    response_column = make_unique_name(model.response, [*variable_names, *design.factors])
    rows = _build_model_rows(observations, model.response, variable_names, design, variables)
    rows = rows.rename({"_response": response_column})
    formula_text = f"{response_column} ~ {terms}"
    formula = parse_formula(formula_text)

    effect_names = formula.fixed_variables | formula.slope_variables
    categorical_names = [
        name for name in variable_names if rows[name].dtype == pl.String and name in effect_names
    ]
    numeric_names = [name for name in variable_names if name not in categorical_names]
    design, rows, cell_codes, codes = _code_factors(design, rows, categorical_names)

    fixed_terms = formula.terms
    contrasts = _build_contrasts(design, fixed_terms, numeric_names)
    if observations.kind == "rating" or model.response == RESIDUAL_RESPONSE:
        contrasts = _mark_between_participants(contrasts, design, rows, codes)
    weights = compute_coefficient_weights(
        contrasts, expand_formula(formula, codes), cell_codes, numeric_names
    )

    if not formula.random_terms:
        formula_text = add_random_effects(
            rows, formula_text, GROUPING_FACTORS, is_correlated=False, codes=codes
        )
    request = replace(
        build_empty_request(observations, model),
        rows=rows.drop(OBSERVATION_CELL_COLUMNS),
        formula=formula_text,
        contrasts=weights,
        codes=codes,
    )
    return request, contrasts


def _build_default_terms(observations: Observations, design: Design, variables: Variables) -> str:
    """Cross the factors, or `condition` if they are not fully crossed, with the participant groups."""
    names: list[str] = []
    if design.is_crossed:
        names += design.factors
    elif len(design.cells) > 1:
        names.append("condition")
    if observations.grain == "trial":
        names += variables.groups
    return " * ".join(names) or "1"


def _build_model_rows(
    observations: Observations,
    response: str,
    variable_names: Sequence[str],
    design: Design,
    variables: Variables,
) -> pl.DataFrame:
    """Return the trials that have the response and every variable, with numbers centred over those trials."""
    response_values = _compute_response(observations, response, variables)
    rows = observations.rows.select(*OBSERVATION_CELL_COLUMNS, *GROUPING_FACTORS, _response=response_values)
    for name in variable_names:
        rows = rows.with_columns(variables.read_column(observations, name))
        if rows[name].is_null().all():
            raise ValueError(f"{name} has no value for any of these trials")
    rows = rows.drop_nulls(["_response", *variable_names])
    transforms = {**design.plan.transforms, **dict.fromkeys(variables.groups, ("factor",))}
    return rows.with_columns(
        apply_transforms(rows[name], transforms.get(name, [])) for name in variable_names
    )


def _compute_response(observations: Observations, response: str, variables: Variables) -> pl.Series:
    if response == RESIDUAL_RESPONSE:
        return variables.compute_residual_times(observations)
    if response == "log_rt":
        return observations.rows["_value"].log()
    return observations.rows["_z_rating" if response == "z_rating" else "_value"]


def _code_factors(design: Design, rows: pl.DataFrame, categorical_names: Sequence[str]) -> _CodedFactors:
    """Sum-code the design's factors, and the text columns of `rows` named in `categorical_names`."""
    if constant_names := [name for name in categorical_names if rows[name].n_unique() < 2]:
        raise ValueError(f"{constant_names[0]} has a single value in these trials")
    compared_names = [name for name in categorical_names if rows[name].n_unique() <= MAX_COMPARED_LEVELS]
    row_cells = rows.select(*OBSERVATION_CELL_COLUMNS, *compared_names)
    design = design.split_cells(row_cells)
    columns_by_factor = design.build_code_columns(rows.columns)
    cell_indices = pl.Series(CELL_INDEX_COLUMN, range(len(design.cells)))
    cell_codes = pl.DataFrame([cell_indices, *chain(*columns_by_factor.values())])
    rows = rows.with_columns(cell_codes[design.find_cell_indices(row_cells)])
    for name in sorted(set(categorical_names) - set(compared_names)):
        levels = rows[name].unique().sort().to_list()
        columns_by_factor[name] = build_sum_codes(rows[name], levels, rows.columns)
        rows = rows.with_columns(columns_by_factor[name])
    codes = {name: [column.name for column in columns] for name, columns in columns_by_factor.items()}
    return _CodedFactors(design, rows, cell_codes, codes)


def _build_contrasts(
    design: Design, fixed_terms: Sequence[tuple[str, ...]], numeric_names: Sequence[str]
) -> list[Contrast]:
    """Return the design's contrasts, then those of each product of numeric variables in `fixed_terms`."""
    interacting_variables = [name for term in fixed_terms if len(term) > 1 for name in term]
    design_contrasts = build_design_contrasts(design, interacting_variables)
    term_slopes = (tuple(name for name in numeric_names if name in term) for term in fixed_terms)
    contrasts = list(design_contrasts)
    for slopes in dict.fromkeys(term_slopes):
        if slopes:
            contrasts += build_slope_contrasts(design, design_contrasts, slopes)
    return contrasts


def _mark_between_participants(
    contrasts: Sequence[Contrast], design: Design, rows: pl.DataFrame, codes: Codes
) -> list[Contrast]:
    """Set `is_between_participants` on the contrasts none of whose variables vary within participants."""
    names = {name for contrast in contrasts for name in contrast.variables}
    between_names = {name for name in names if not has_variation_within(rows, [name], "participant", codes)}

    def is_between_participants(contrast: Contrast) -> bool:
        if contrast.kind == "planned":
            # It may compare participants if any factor of the sentences does.
            return not between_names.isdisjoint(design.sentence_factors or ["condition"])
        return between_names.issuperset(contrast.variables)

    return [
        replace(contrast, is_between_participants=is_between_participants(contrast)) for contrast in contrasts
    ]
