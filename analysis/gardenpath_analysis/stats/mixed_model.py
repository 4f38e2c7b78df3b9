"""Fits one mixed model, simplifying it if necessary. docs/methods-statistics.md gives the reasons."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import polars as pl
import polars.selectors as cs

from gardenpath.formula import Formula, parse_formula
from gardenpath.studies.plan import Engine
from gardenpath_analysis.stats.coding import Codes, expand_formula
from gardenpath_analysis.stats.coefficients import (
    TERM_SCHEMA,
    Contrasts,
    Result,
    run_coefficient_tests,
    run_contrast_tests,
)
from gardenpath_analysis.stats.linear import LinearModel, LinearResult
from gardenpath_analysis.stats.logistic import fit_logistic_model
from gardenpath_analysis.stats.matrices import ModelMatrices
from gardenpath_analysis.stats.random_effects import simplify_random_effects

type Family = Literal["gaussian", "binomial"]

FIT_ERRORS = (ValueError, ArithmeticError, RuntimeError, np.linalg.LinAlgError)
VARIANCE_SCHEMA = pl.Schema(
    dict.fromkeys(["grouped_by", "term", "other_term"], pl.String) | {"covariance": pl.Float64}
)


@dataclass(frozen=True)
class MixedModelFit:
    """A fitted model, or its `failure`. The fields up to `failure` are columns of `mixed_models`."""

    formula_asked: str
    family: Family
    reml: bool
    formula_used: str | None = None
    simplifications: tuple[str, ...] = ()
    engine: str | None = None
    n: int = 0
    singular: bool | None = None
    converged: bool | None = None
    log_likelihood: float | None = None
    failure: str | None = None
    # `formula_used` before its factors are replaced with their codes.
    simplified_formula: Formula | None = None
    terms: pl.DataFrame = field(default_factory=TERM_SCHEMA.to_frame)
    contrasts: pl.DataFrame = field(default_factory=TERM_SCHEMA.to_frame)
    covariance: np.ndarray = field(default_factory=lambda: np.empty((0, 0)))  # In the order of `terms`.
    # The random effects' variances and covariances, and a linear model's residual variance.
    variances: pl.DataFrame = field(default_factory=VARIANCE_SCHEMA.to_frame)

    def get_term(self, name: str) -> dict[str, float]:
        return self.terms.row(by_predicate=pl.col("term") == name, named=True)


def fit_model(
    rows: pl.DataFrame,
    formula: str | Formula,
    family: Family = "gaussian",
    *,
    reml: bool = True,
    simplify: bool = True,
    tested_terms: Sequence[str] | None = None,
    contrasts: Contrasts | None = None,
    codes: Codes | None = None,
    engine: Engine = "auto",
) -> MixedModelFit:
    """Fit `formula` to the complete `rows`. Invalid data or an invalid formula sets `failure`.

    Args:
        rows: The observations, with each factor already coded as numeric columns.
        formula: An lme4 formula. The coefficients follow the order of its terms.
        family: "gaussian" for a linear model, or "binomial" for a logistic one.
        reml: Whether a linear model uses restricted maximum likelihood.
        simplify: Whether to simplify the random effects of a singular or unconverged fit.
        tested_terms: The coefficients that a logistic model tests, each by a refit. By default, all.
        contrasts: Linear combinations of coefficients to test as well, by name.
        codes: The numeric columns that code each factor of `formula`.
        engine: What estimates a linear model's variances. "auto" is "profiled", which also fits any model
            that "statsmodels" cannot.
    """
    fit, codes = MixedModelFit(str(formula), family, reml and family == "gaussian"), codes or {}
    try:
        parsed_formula = parse_formula(formula) if isinstance(formula, str) else formula
        coded_formula = expand_formula(parsed_formula, codes)
        fit = replace(fit, formula_asked=str(coded_formula))
        rows = select_complete_rows(rows, coded_formula)
        fit = replace(fit, n=rows.height)
        _validate_response(rows[parsed_formula.response], family)
        # `singular`, `converged` and `simplifications` record what the libraries warn about.
        with warnings.catch_warnings(action="ignore"):
            result, fit = _fit_with_simplification(rows, parsed_formula, codes, fit, simplify, engine)
            return replace(
                fit,
                terms=run_coefficient_tests(result, tested_terms),
                contrasts=run_contrast_tests(result, contrasts or {}),
            )
    except FIT_ERRORS as error:
        return replace(fit, failure=" ".join(str(error).split()))


def select_complete_rows(rows: pl.DataFrame, formula: str | Formula) -> pl.DataFrame:
    """Return the columns of `formula`, in the `rows` where all of them are non-null and finite."""
    variables = (parse_formula(formula) if isinstance(formula, str) else formula).variables
    validate_columns(variables, rows.columns)
    rows = rows[[name for name in rows.columns if name in variables]]
    rows = rows.cast({cs.boolean(): pl.Int8, cs.decimal(): pl.Float64}).drop_nulls()
    return rows.filter(pl.all_horizontal(pl.lit(True), cs.float().is_finite()))


def validate_columns(variables: set[str], column_names: Sequence[str]) -> None:
    """Raise ValueError unless each of a formula's `variables` is in `column_names`."""
    if missing_names := variables.difference(column_names):
        raise ValueError(
            f"no column is named {min(missing_names)}; the columns are {', '.join(column_names) or 'none'}"
        )


def _validate_response(response: pl.Series, family: Family) -> None:
    if response.n_unique() < 2:
        raise ValueError(f"{response.name} does not vary in the {response.len()} usable rows")
    if not response.dtype.is_numeric():
        raise ValueError(f"the response {response.name} must be numeric, but has type {response.dtype}")
    if family == "binomial" and (invalid_values := set(response) - {0, 1}):
        raise ValueError(
            f"the binomial response {response.name} has values other than 0 and 1, "
            f"such as {min(invalid_values):g}"
        )


def _fit_with_simplification(
    rows: pl.DataFrame, formula: Formula, codes: Codes, fit: MixedModelFit, simplify: bool, engine: Engine
) -> tuple[Result, MixedModelFit]:
    """Return the result of the last formula that is tried, and `fit` with all but its tests filled in."""
    simplifications = []
    while True:
        error, is_converged, is_singular = None, False, False
        coded_formula = expand_formula(formula, codes)
        try:
            result, actual_engine = _run_engine(ModelMatrices(coded_formula, rows), fit, engine)
            is_converged = bool(result.converged)
            is_singular = result.matrices.random.is_singular(result.theta)
        except FIT_ERRORS as fit_error:
            error = fit_error
        if not simplify or (is_converged and not is_singular):
            break
        if (simplification := simplify_random_effects(formula, is_converged=is_converged)) is None:
            break
        formula, description = simplification
        reason = error or ("singular" if is_converged else "not converged")
        simplifications.append(f"{reason}: {description}")
    if error:
        raise error
    if aliased_names := result.matrices.aliased_names:
        simplifications.append(f"confounded with other terms: removed {', '.join(aliased_names)}")
    return result, replace(
        fit,
        formula_used=str(coded_formula),
        simplified_formula=formula,
        simplifications=tuple(simplifications),
        engine=actual_engine,
        singular=is_singular,
        converged=is_converged,
        log_likelihood=-result.deviance / 2,
        covariance=result.covariance,
        variances=_tabulate_variances(result),
    )


def _run_engine(matrices: ModelMatrices, fit: MixedModelFit, engine: Engine) -> tuple[Result, str]:
    """Return the result, and the name of the engine that produced it."""
    if fit.family == "binomial":
        return fit_logistic_model(matrices), "laplace"
    model = LinearModel(matrices, reml=fit.reml)
    if engine == "statsmodels":
        # Importing statsmodels takes longer than most fits.
        from gardenpath_analysis.stats.statsmodels_engine import estimate_theta

        if (theta := estimate_theta(matrices, reml=fit.reml)) is not None:
            return model.fit_at_theta(theta), "statsmodels"
    return model.fit(), "profiled"


def _tabulate_variances(result: Result) -> pl.DataFrame:
    random = result.matrices.random
    if not isinstance(result, LinearResult):
        return pl.DataFrame(random.list_covariances(result.theta, 1), VARIANCE_SCHEMA)
    residual = {"grouped_by": "residual", "covariance": result.sigma**2}
    return pl.DataFrame([*random.list_covariances(result.theta, result.sigma), residual], VARIANCE_SCHEMA)
