"""Tests of the Laplace deviance and of logistic fits, on synthetic data."""

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import optimize, stats
from scipy.special import expit

from gardenpath.formula import parse_formula
from gardenpath_analysis.stats.laplace import LaplaceDeviance
from gardenpath_analysis.stats.matrices import ModelMatrices
from gardenpath_analysis.stats.mixed_model import fit_model
from stats.synthetic_data import simulate_trials


@pytest.mark.parametrize(
    "random_terms",
    [
        "(1 | item)",
        "(1 | item) + (1 + x || participant)",
        "(1 + x + z | item) + (1 + x | participant)",
        "(1 | participant) + (1 + x | item) + (0 + z | participant)",
    ],
)
def test_deviance_and_gradient_match_a_dense_implementation(random_terms):
    rows = simulate_trials(0, "binomial").with_columns(pl.col("y").cast(int), z=pl.col("participant") / 24)
    formula = parse_formula(f"y ~ x + {random_terms}")
    matrices = ModelMatrices(formula, rows)
    random, y = matrices.random, rows["y"].to_numpy()
    # Z is built from the table, with a block of columns for each level of each group.
    covariates = rows.with_columns(pl.lit(1.0).alias("(Intercept)"))
    z_blocks = [
        (group, covariates[group.terms].to_numpy() * (rows[group.name] == level).to_numpy()[:, None])
        for group in random.groups
        for level in rows[group.name].unique()
    ]

    def compute_expected_deviance(parameters):
        factor = random.build_factor(parameters[:-2])
        loadings = np.hstack([z @ factor[group.columns, group.columns] for group, z in z_blocks])
        u = np.zeros(loadings.shape[1])
        for _ in range(12):
            p = expit(parameters[-2] + parameters[-1] * rows["x"].to_numpy() + loadings @ u)
            hessian = np.eye(u.size) + loadings.T * (p * (1 - p)) @ loadings
            u += np.linalg.solve(hessian, loadings.T @ (y - p) - u)
        return -2 * stats.bernoulli.logpmf(y, p).sum() + u @ u + np.linalg.slogdet(hessian)[1]

    parameters = np.random.default_rng(0).uniform(0.1, 0.7, random.theta_size + 2)
    deviance, gradient = LaplaceDeviance(matrices)(parameters)
    assert deviance == pytest.approx(compute_expected_deviance(parameters), abs=1e-5)
    expected_gradient = optimize.approx_fprime(parameters, compute_expected_deviance, 1e-6)
    assert gradient == pytest.approx(expected_gradient, abs=0.01)


def test_fit_converges_with_high_accuracy_and_high_item_variance():
    correct_counts = np.array([20] * 20 + [19] * 10 + [17] * 6 + [4, 6, 9, 12])

    def compute_deviance(parameters):
        """Sum the Laplace approximation over the items."""
        mean, sd = parameters
        total = 0
        for k in correct_counts:
            u = optimize.brentq(lambda u, k=k: sd * (k - 20 * expit(mean + sd * u)) - u, -30, 30)
            p = expit(mean + sd * u)
            total += u**2 - 2 * (k * np.log(p) + (20 - k) * np.log1p(-p)) + np.log1p(20 * sd**2 * p * (1 - p))
        return total

    expected = optimize.minimize(compute_deviance, [2, 1], method="Nelder-Mead")
    rows = pl.DataFrame(
        {"y": (np.arange(20) < correct_counts[:, None]).ravel(), "item": np.arange(800) // 20}
    )
    fit = fit_model(rows, "y ~ 1 + (1 | item)", "binomial")
    assert fit.converged
    assert fit.log_likelihood == pytest.approx(-expected.fun / 2, abs=1e-3)
    assert fit.get_term("(Intercept)")["estimate"] == pytest.approx(expected.x[0], abs=1e-2)


@pytest.mark.parametrize(("family", "model_class"), [("gaussian", sm.OLS), ("binomial", sm.Logit)])
def test_fit_without_random_effects_matches_ordinary_regression(family, model_class):
    rows = simulate_trials(0, family, effect=0.3).cast({"y": float})
    expected = model_class(rows["y"].to_numpy(), sm.add_constant(rows["x"].to_numpy())).fit()
    terms = fit_model(rows, "y ~ x", family).terms
    assert terms["estimate"].to_numpy() == pytest.approx(expected.params, abs=1e-4)
    assert terms["std_error"].to_numpy() == pytest.approx(expected.bse, rel=1e-3)
    assert terms["p_value"][1] == pytest.approx(
        getattr(expected, "llr_pvalue", expected.pvalues[1]), rel=1e-3
    )
