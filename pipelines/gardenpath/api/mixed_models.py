"""The public function that fits a mixed model to a data frame."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Literal, get_args

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

from gardenpath.errors import GardenpathError, summarize_error
from gardenpath.formula import Formula, parse_formula, sort_terms
from gardenpath.studies.plan import Engine
from gardenpath_analysis.stats.coding import expand_terms
from gardenpath_analysis.stats.coefficients import Contrasts
from gardenpath_analysis.stats.design_matrix import INTERCEPT
from gardenpath_analysis.stats.factors import code_factors, list_factor_levels
from gardenpath_analysis.stats.mixed_model import Family, fit_model, select_complete_rows, validate_columns

_TERM_COLUMNS = ["term", "estimate", "std_error", "statistic", "df", "p_value", "ci_low", "ci_high", "test"]


@dataclass(frozen=True, kw_only=True, eq=False)
class MixedModelResult:
    """A model that `fit_mixed_model` has fitted. Names that `mixed_models` has mean the same here.

    Attributes:
        terms: A row for each fixed-effect coefficient, with the columns `term`, `estimate`, `std_error`,
            `statistic`, `df`, `p_value`, `ci_low`, `ci_high` and `test`. Estimates are in the response's
            unit, or in log odds. A linear model has t tests with Satterthwaite's degrees of freedom, and a
            logistic model has likelihood-ratio tests. The intervals are 95% Wald intervals.
        contrasts: A row for each requested contrast, with the columns of `terms`, and `numerator_df` for an
            F test. A joint test has no estimate, and a contrast that is not estimable has only nulls.
        variances: A row for each variance or covariance of the random effects, with the columns `grouped_by`,
            `term`, `other_term` and `covariance`. A linear model also has the row "residual".
        covariance: The covariance matrix of the coefficients, in the order of `terms`.
        factor_levels: The levels of each factor, in order. The last is the level that is coded -0.5.
        formula_used: The formula that was fitted, with its terms expanded, after any simplification.
        simplifications: Each change to the requested model, after its reason.
        family: "gaussian" or "binomial".
        reml: Whether the fit used restricted maximum likelihood.
        engine: What estimated the model: "profiled" or "statsmodels" if it is linear, otherwise "laplace".
        n: The number of rows that were fitted.
        singular: Whether a random effect has zero variance, or is perfectly correlated with others.
        converged: Whether the optimizer converged. If not, the estimates are unreliable, and a logistic
            model has no p-values.
        log_likelihood: The log-likelihood, which is restricted if `reml` is true.
    """

    terms: pl.DataFrame
    contrasts: pl.DataFrame = field(repr=False)
    variances: pl.DataFrame = field(repr=False)
    covariance: np.ndarray = field(repr=False)
    factor_levels: dict[str, list[str]]
    formula_used: str
    simplifications: tuple[str, ...]
    family: str
    reml: bool
    engine: str
    n: int
    singular: bool
    converged: bool
    log_likelihood: float


def fit_mixed_model(
    data: pl.DataFrame | pd.DataFrame,
    formula: str,
    family: Literal["gaussian", "binomial"] = "gaussian",
    *,
    reml: bool = True,
    simplify: bool = True,
    engine: Literal["auto", "statsmodels", "profiled"] = "auto",
    contrasts: Mapping[str, Mapping[str, float] | Sequence[Mapping[str, float]]] | None = None,
) -> MixedModelResult:
    """Fit a linear or logistic mixed model, and test its coefficients.

    A text or categorical column is a factor, and is sum coded. It becomes one column for each level but the
    last, named `factor[level]`, which is +0.5 at that level and -0.5 at the last. With two levels, the
    coefficient is therefore the first level minus the second. With more, it is twice the difference between
    its level and the mean of all levels. The coding is the same in every term: `a:b` is always a product of
    these columns, and `0 + a` does not give one coefficient per level as it does in R.

    Levels are in alphabetical order, by code point, or in the declared order of a Polars `Enum` or a pandas
    `Categorical`. Numeric columns are neither centred nor scaled, and booleans count as 0 and 1.

    Args:
        data: A Polars or pandas data frame with one row per observation. A row is omitted if a column of
            `formula` is null, NaN or infinite in it.
        formula: A formula in lme4's syntax, such as `rt ~ a * b + (1 + a | participant) + (1 | item)`. It
            may have column names, in backticks if necessary, parentheses, and the operators `+`, `-`, `*`,
            `:`, `^`, `|` and `||`. `/` nests grouping factors. It is never evaluated, so it cannot call
            functions such as `log()`. Terms are ordered and labelled as by R's `terms()`.
        family: "gaussian" for a linear model, or "binomial" for a logistic model of a response that is 0
            or 1.
        reml: Whether a linear model uses restricted maximum likelihood, or else maximum likelihood. A
            logistic model always uses maximum likelihood.
        simplify: Whether to simplify the random effects if necessary. A singular or unconverged fit loses
            its correlations, and then, until it converges, its slopes of the highest degree.
        engine: What estimates a linear model's variances. "auto" is "profiled". "statsmodels" applies to at
            most 2,000 rows and 150 uncorrelated random effects, and otherwise falls back to "profiled".
        contrasts: Further tests, by name. Each is a mapping from names in `terms` to weights, or a list of
            such mappings to test jointly.

    Returns:
        The coefficients with their tests, the variance components, and the fit's diagnostics.

    Raises:
        GardenpathError: If an argument is invalid, if `data` lacks a column of `formula` or has one of an
            unsupported type, or if the model cannot be estimated, as when a predictor separates a binomial
            response.

    Example:
        result = gardenpath.fit_mixed_model(
            trials, "log_rt ~ ambiguity + (1 + ambiguity | participant) + (1 + ambiguity | item)"
        )
        result.terms["term"].to_list()  # ['(Intercept)', 'ambiguity[ambiguous]']
    """
    try:
        _validate_choice("family", family, get_args(Family.__value__))
        _validate_choice("engine", engine, get_args(Engine.__value__))
        parsed_formula = _parse_formula_argument(formula)
        rows = _select_model_rows(data, parsed_formula)
        factor_levels = list_factor_levels(rows, parsed_formula)
        rows, codes = code_factors(rows, factor_levels)
        coefficient_names = [":".join(term) for term in expand_terms(parsed_formula.terms, codes)]
        if parsed_formula.has_intercept:
            coefficient_names.insert(0, INTERCEPT)
        if contrasts is not None:
            _validate_contrasts(contrasts, coefficient_names)
    except ValueError as error:
        raise GardenpathError(str(error)) from None
    fit = fit_model(
        rows,
        parsed_formula,
        family,
        reml=reml,
        simplify=simplify,
        tested_terms=coefficient_names,
        contrasts=contrasts,
        codes=codes,
        engine=engine,
    )
    if fit.failure is not None:
        raise GardenpathError(f"cannot fit {formula!r}: {fit.failure}")
    assert fit.engine is not None and fit.log_likelihood is not None
    return MixedModelResult(
        terms=fit.terms.select(_TERM_COLUMNS),
        contrasts=fit.contrasts.select(*_TERM_COLUMNS, "numerator_df"),
        variances=fit.variances,
        covariance=fit.covariance,
        factor_levels=factor_levels,
        formula_used=str(fit.simplified_formula),
        simplifications=fit.simplifications,
        family=fit.family,
        reml=fit.reml,
        engine=fit.engine,
        n=fit.n,
        singular=bool(fit.singular),
        converged=bool(fit.converged),
        log_likelihood=float(fit.log_likelihood),
    )


def _validate_choice(parameter: str, value: object, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{parameter} must be one of {', '.join(map(repr, choices))}; got {value!r}")


def _parse_formula_argument(text: object) -> Formula:
    if not isinstance(text, str):
        raise ValueError(f"formula must be a string; got {type(text).__name__}")
    formula = sort_terms(parse_formula(text))
    if formula.response in formula.fixed_variables | formula.slope_variables | formula.grouping_variables:
        raise ValueError(f"invalid formula {text!r}: the response {formula.response} is on both sides")
    return formula


def _select_model_rows(data: object, formula: Formula) -> pl.DataFrame:
    """Return the complete rows of the columns of `formula`, as a Polars frame."""
    frame = data if isinstance(data, pl.DataFrame) else _convert_from_pandas(data, formula.variables)
    validate_columns(formula.variables, frame.columns)
    frame = frame[sorted(formula.variables)]
    for name, dtype in frame.schema.items():
        is_supported = dtype.is_numeric() or dtype in (
            pl.Boolean,
            pl.String,
            pl.Categorical,
            pl.Enum,
            pl.Null,
        )
        is_effect = name in formula.fixed_variables | formula.slope_variables
        if not is_supported and (is_effect or not dtype.is_temporal()):
            raise ValueError(
                f"column {name} has type {dtype}; it must be numeric, boolean, text or categorical"
            )
    rows = select_complete_rows(frame, formula)
    if rows.is_empty():
        raise ValueError(
            f"none of the {frame.height} rows of data has a finite value in all of {', '.join(frame.columns)}"
        )
    return rows


def _convert_from_pandas(data: object, variables: set[str]) -> pl.DataFrame:
    """Convert only `variables`, since other columns may have types that Polars cannot represent."""
    if not isinstance(data, pd.DataFrame):
        raise ValueError(f"data must be a Polars or pandas DataFrame; got {type(data).__name__}")
    names = list(map(str, data.columns))
    validate_columns(variables, names)
    columns = []
    for name in sorted(variables):
        if names.count(name) > 1:
            raise ValueError(f"data has {names.count(name)} columns named {name}")
        values = data.iloc[:, names.index(name)]
        try:
            if isinstance(values.dtype, pd.CategoricalDtype):
                levels = list(map(str, values.cat.categories))
                labels = [levels[code] if code >= 0 else None for code in values.cat.codes]
                columns.append(pl.Series(name, labels, pl.Enum(levels)))
            else:
                columns.append(pl.Series(name, pa.array(values, from_pandas=True)))
        except (pa.ArrowException, pl.exceptions.PolarsError, TypeError, ValueError, OverflowError) as error:
            raise ValueError(
                f"column {name} must hold only numbers, only booleans or only text ({summarize_error(error)})"
            ) from error
    return pl.DataFrame(columns)


def _validate_contrasts(contrasts: Contrasts, coefficient_names: Sequence[str]) -> None:
    if not isinstance(contrasts, Mapping) or not all(isinstance(name, str) for name in contrasts):
        raise ValueError(f"contrasts must map each contrast's name to its weights; got {contrasts!r}")
    for name, contrast in contrasts.items():
        combinations = contrast if isinstance(contrast, list | tuple) and contrast else [contrast]
        for weights in combinations:
            is_valid = (
                isinstance(weights, Mapping)
                and all(isinstance(weight, Real) and math.isfinite(weight) for weight in weights.values())
                and any(weights.values())
            )
            if not is_valid:
                raise ValueError(
                    f"contrasts[{name!r}] must map terms to finite weights, not all 0; got {weights!r}"
                )
            if invalid_names := [term for term in weights if term not in coefficient_names]:
                raise ValueError(
                    f"contrasts[{name!r}]: the model has no term {invalid_names[0]!r}; "
                    f"its terms are {', '.join(coefficient_names)}"
                )
