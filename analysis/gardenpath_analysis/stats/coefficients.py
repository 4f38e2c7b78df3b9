"""Tests of a mixed model's coefficients: Satterthwaite's if it is linear, likelihood ratios if logistic."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from scipy import special

from gardenpath_analysis.stats.design_matrix import INTERCEPT
from gardenpath_analysis.stats.linear import LinearResult
from gardenpath_analysis.stats.logistic import LogisticResult, compute_constrained_deviance

type Result = LinearResult | LogisticResult
# A linear combination of coefficients, by name. A sequence of them is tested jointly, and has no estimate.
type Weights = Mapping[str, float]
type Contrasts = Mapping[str, Weights | Sequence[Weights]]
type TestRow = dict[str, Any]

NUMERIC_COLUMNS = ["estimate", "std_error", "statistic", "numerator_df", "df", "p_value", "ci_low", "ci_high"]
TERM_SCHEMA = pl.Schema({"term": pl.String, "test": pl.String} | dict.fromkeys(NUMERIC_COLUMNS, pl.Float64))


def run_coefficient_tests(result: Result, tested_terms: Sequence[str] | None) -> pl.DataFrame:
    """Return a row for each coefficient.

    A logistic model tests only `tested_terms`, which by default are all but the intercept.
    """
    names = result.matrices.coefficient_names
    if isinstance(result, LinearResult):
        tested_terms = names
    elif tested_terms is None:
        tested_terms = [name for name in names if name != INTERCEPT]
    rows = [
        run_single_test(result, weights) if name in tested_terms else _estimate_contrast(result, weights)
        for name, weights in zip(names, np.eye(len(names)), strict=True)
    ]
    return _tabulate_tests(names, rows)


def run_contrast_tests(result: Result, contrasts: Contrasts) -> pl.DataFrame:
    """Return a row for each contrast. Its values are null if all weights are zero, or it is not estimable."""
    rows: list[TestRow] = []
    for contrast in contrasts.values():
        combinations = [contrast] if isinstance(contrast, Mapping) else contrast
        weights = np.array(
            [row for row in map(result.matrices.build_weight_vector, combinations) if row is not None]
        )
        if len(weights) < len(combinations) or not weights.any():
            rows.append({})
        elif isinstance(contrast, Mapping):
            rows.append(run_single_test(result, weights[0]))
        else:
            rows.append(run_joint_test(result, weights))
    return _tabulate_tests(list(contrasts), rows)


def run_single_test(result: Result, weights: np.ndarray) -> TestRow:
    """Estimate `weights @ beta`, and test whether it is zero."""
    if isinstance(result, LogisticResult):
        return _estimate_contrast(result, weights) | _run_likelihood_ratio_test(result, weights[None])
    df = result.compute_satterthwaite_df(weights)
    row = _estimate_contrast(result, weights, df)
    t_statistic = row["estimate"] / row["std_error"]
    return row | {
        "statistic": t_statistic,
        "df": df,
        "p_value": 2 * special.stdtr(df, -abs(t_statistic)),
        "test": "Satterthwaite t",
    }


def run_joint_test(result: Result, weights: np.ndarray) -> TestRow:
    """Test whether every element of `weights @ beta` is zero. The rows may be linearly dependent."""
    variances, eigenvectors = np.linalg.eigh(weights @ result.covariance @ weights.T)
    is_nonzero = variances > 1e-8 * variances.max()
    independent_weights = eigenvectors[:, is_nonzero].T @ weights / np.sqrt(variances[is_nonzero, None])
    if isinstance(result, LogisticResult):
        return _run_likelihood_ratio_test(result, independent_weights)
    # As in lmerTest, the denominator df matches the mean of F to that of the squared t statistics.
    dfs = np.array([result.compute_satterthwaite_df(row) for row in independent_weights])
    expected_f = (dfs / (dfs - 2)).mean() if dfs.min() > 2 else np.inf
    denominator_df = dfs.mean() if np.ptp(dfs) < 1e-8 else 2 / (1 - 1 / expected_f)
    f_statistic = np.square(independent_weights @ result.beta).mean()
    return {
        "statistic": f_statistic,
        "numerator_df": len(dfs),
        "df": denominator_df,
        "p_value": special.fdtrc(len(dfs), denominator_df, f_statistic),
        "test": "Satterthwaite F",
    }


def _tabulate_tests(names: Sequence[str], rows: list[TestRow]) -> pl.DataFrame:
    records = [row | {"term": name} for name, row in zip(names, rows, strict=True)]
    return pl.DataFrame(records, schema=TERM_SCHEMA).fill_nan(None)


def _estimate_contrast(result: Result, weights: np.ndarray, df: float = np.inf) -> TestRow:
    estimate, std_error = weights @ result.beta, np.sqrt(weights @ result.covariance @ weights)
    margin = special.stdtrit(df, 0.975) * std_error
    return {
        "estimate": estimate,
        "std_error": std_error,
        "ci_low": estimate - margin,
        "ci_high": estimate + margin,
    }


def _run_likelihood_ratio_test(result: LogisticResult, weights: np.ndarray) -> TestRow:
    """Refit subject to `weights @ beta = 0`. Wald tests are anticonservative with random slopes."""
    deviance = compute_constrained_deviance(result, weights) if result.converged else None
    if deviance is None:
        return {}
    chi_squared = max(deviance - result.deviance, 0.0)
    p_value = special.chdtrc(len(weights), chi_squared)
    return {"statistic": chi_squared, "df": len(weights), "p_value": p_value, "test": "likelihood ratio"}
