"""Compares fits to synthetic crossed designs with those of lmerTest 3.2.1 on lme4 2.0.6."""

import numpy as np
import polars as pl
import pytest

from gardenpath_analysis.stats.mixed_model import fit_model
from stats.synthetic_data import simulate_factorial_trials

SLOPE_FORMULA = "y ~ a * b + (1 + a * b {0} participant) + (1 + a * b {0} item)"
# The numbers of participants and items, the slopes' SD, the formula, and whether the fit uses REML.
CASES = {
    "uncorrelated": (48, 24, 0.5, SLOPE_FORMULA.format("||"), True),
    "correlated": (48, 24, 0.8, SLOPE_FORMULA.format("|"), True),
    "singular": (16, 16, 0, SLOPE_FORMULA.format("||"), True),
    "singular and correlated": (24, 16, 0.1, SLOPE_FORMULA.format("|"), True),
    "maximum likelihood": (24, 16, 0.5, "y ~ a + b + (1 + a | participant) + (1 | item)", False),
    "more items than participants": (8, 40, 0.5, "y ~ a + b + (1 | participant) + (1 + a | item)", True),
    "three groups": (
        24,
        16,
        0.5,
        "y ~ a + trial + (1 + trial || participant) + (1 | item) + (1 | item:b)",
        True,
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_linear_fit_matches_lmertest(evaluate_in_r, case):
    *design, formula, reml = CASES[case]
    rows = simulate_factorial_trials(*design)
    expected = evaluate_in_r(
        rows,
        f"""fit <- lmer({formula}, rows, REML = {str(reml).upper()}, control = exact)
        list(terms = coef(summary(fit)), log_likelihood = c(logLik(fit)), singular = isSingular(fit, 1e-3),
            covariances = sort(as.data.frame(VarCorr(fit))$vcov),
            joint = contest(fit, diag(length(fixef(fit)))[-1, ]))""",
    )
    names = fit_model(rows, formula).terms["term"][1:]
    contrasts = {"all": [{name: 1} for name in names]}
    fit = fit_model(rows, formula, reml=reml, simplify=False, contrasts=contrasts)
    assert (fit.converged, fit.singular) == (True, expected["singular"])
    assert fit.log_likelihood == pytest.approx(expected["log_likelihood"], abs=1e-4)
    actual = fit.terms["estimate", "std_error", "df", "statistic", "p_value"].to_numpy()
    assert actual == pytest.approx(np.array(expected["terms"]), rel=1e-3, abs=1e-5)
    assert fit.variances["covariance"].sort().to_list() == pytest.approx(expected["covariances"], abs=1e-4)
    (joint_test,) = expected["joint"]
    assert fit.contrasts["numerator_df", "df", "statistic", "p_value"].row(0) == pytest.approx(
        [joint_test[name] for name in ("NumDF", "DenDF", "F value", "Pr(>F)")], rel=2e-3
    )


def test_logistic_fit_and_joint_test_match_lme4(evaluate_in_r):
    rows = simulate_factorial_trials(48, 24, 1).with_columns(y=(pl.col("y") > 5.5).cast(int))
    formula = "y ~ a + b + (1 + a || participant) + (1 + a || item)"
    expected = evaluate_in_r(
        rows,
        f"""fit <- glmer({formula}, rows, binomial, glmerControl(optimizer = "bobyqa"))
        list(terms = coef(summary(fit))[, 1:2],
            chi_squared = anova(update(fit, ~ . - a - b), fit)$Chisq[2])""",
    )
    fit = fit_model(rows, formula, "binomial", contrasts={"both": [{"a": 1}, {"b": 1}, {"a": 1, "b": 1}]})
    estimates, std_errors = np.transpose(expected["terms"])
    assert fit.terms["estimate"].to_numpy() == pytest.approx(estimates, abs=2e-3)
    assert fit.terms["std_error"].to_numpy() == pytest.approx(std_errors, rel=0.03)
    assert fit.contrasts["statistic", "df"].row(0) == pytest.approx((expected["chi_squared"], 2), abs=0.01)


def test_logistic_optimum_matches_lme4(evaluate_in_r):
    rows = simulate_factorial_trials(24, 20, 1).with_columns(y=(pl.col("y") > 6).cast(int))
    formula = "y ~ a + (1 + a || participant) + (1 + a || item)"
    expected = evaluate_in_r(
        rows,
        f"""fit <- glmer({formula}, rows, binomial, glmerControl(optimizer = "bobyqa", tolPwrss = 1e-13))
        list(estimates = unname(fixef(fit)), log_likelihood = c(logLik(fit)))""",
    )
    fit = fit_model(rows, formula, "binomial")
    assert fit.log_likelihood == pytest.approx(expected["log_likelihood"], abs=1e-3)
    assert fit.terms["estimate"].to_list() == pytest.approx(expected["estimates"], abs=1e-3)
