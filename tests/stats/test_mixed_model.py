"""Tests of fitting, simplifying and storing one mixed model, on synthetic data."""

import json

import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from polars.testing import assert_frame_equal
from scipy import optimize, stats

from gardenpath.formula import parse_formula
from gardenpath_analysis.stats import logistic
from gardenpath_analysis.stats.coefficients import NUMERIC_COLUMNS, run_single_test
from gardenpath_analysis.stats.linear import LinearModel
from gardenpath_analysis.stats.matrices import ModelMatrices
from gardenpath_analysis.stats.mixed_model import fit_model
from gardenpath_analysis.stats.mixed_model_store import read_model_rows, store_fit
from gardenpath_analysis.stats.parallel_fitting import FitRequest
from gardenpath_analysis.stats.profiled import CrossProducts, Profile
from gardenpath_analysis.stats.random_effects import add_random_effects
from stats.null_simulation import measure_false_positive_rate
from stats.synthetic_data import simulate_trials

CORRELATED = "y ~ x + (1 + x | participant) + (1 + x | item)"
UNCORRELATED = "y ~ x + (1 + x || participant) + (1 + x || item)"


@pytest.mark.parametrize(("family", "run_count"), [("gaussian", 160), ("binomial", 40)])
def test_false_positive_rate_is_five_percent(family, run_count):
    low, high = stats.binom.interval(0.99, run_count, 0.05)
    assert low <= run_count * measure_false_positive_rate(run_count, family) <= high


def test_false_positive_rate_is_inflated_without_random_slopes():
    assert measure_false_positive_rate(60, slopes=[]) > 0.15


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_confidence_interval_contains_the_simulated_effect(family):
    term = fit_model(simulate_trials(0, family, effect=1.5), CORRELATED, family).get_term("x")
    assert term["ci_low"] < 1.5 < term["ci_high"]
    assert term["p_value"] < 0.001


def test_balanced_pairs_match_the_paired_t_test():
    rng = np.random.default_rng(0)
    pairs = rng.normal(size=(16, 2)) + 3 * rng.normal(size=(16, 1))
    rows = pl.DataFrame({"y": pairs.ravel(), "x": [0.5, -0.5] * 16, "item": np.arange(32) // 2})
    fit, expected = fit_model(rows, "y ~ x + (1 | item)"), stats.ttest_rel(*pairs.T)
    assert fit.get_term("x")["df"] == pytest.approx(15, abs=0.01)
    assert fit.get_term("x")["p_value"] == pytest.approx(expected.pvalue, rel=1e-3)


@pytest.mark.parametrize("reml", [True, False])
def test_statsmodels_and_profiled_engines_agree(reml):
    statsmodels_fit, profiled_fit = (
        fit_model(simulate_trials(1), UNCORRELATED, reml=reml, engine=engine)
        for engine in ("statsmodels", "profiled")
    )
    assert (statsmodels_fit.engine, profiled_fit.engine) == ("statsmodels", "profiled")
    assert statsmodels_fit.log_likelihood == pytest.approx(profiled_fit.log_likelihood, abs=1e-3)
    assert_frame_equal(statsmodels_fit.terms, profiled_fit.terms, rel_tol=1e-3)


def test_refit_to_a_new_response_matches_a_fresh_fit():
    rows = simulate_trials(1)
    model = LinearModel(ModelMatrices(parse_formula(CORRELATED), rows))
    model.fit()
    new_rows = rows.with_columns(y=1000 + 50 * pl.col("y").reverse())
    result, expected = (
        model.fit(new_rows["y"].to_numpy()),
        fit_model(new_rows, CORRELATED, simplify=False).get_term("x"),
    )
    test = run_single_test(result, np.array([0, 1]))
    assert [test[name] for name in NUMERIC_COLUMNS if name in test] == pytest.approx(
        [expected[name] for name in NUMERIC_COLUMNS if name in test]
    )


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize(
    "random_terms", ["(1 + x | item)", "(1 + x || participant) + (1 + x + z | item) + (1 | z)"]
)
def test_profiled_deviance_and_gradient_match_generalized_least_squares(random_terms, reml):
    rows = (
        simulate_trials(0, participant_count=6)
        .with_columns(z=pl.col("participant") % 3)
        .sample(fraction=0.9, seed=0)
    )
    matrices = ModelMatrices(parse_formula(f"y ~ x + {random_terms}"), rows)
    effects, x, y = matrices.random, matrices.x, matrices.y
    df = y.size - 2 * reml

    def compute_expected_deviance(theta):
        loadings = np.zeros((y.size, effects.effect_count))
        np.put_along_axis(loadings, effects.effect_indices, effects.z @ effects.build_factor(theta), axis=1)
        covariance = np.eye(y.size) + loadings @ loadings.T
        fit = sm.GLS(y, x, covariance).fit()
        log_determinants = (
            np.linalg.slogdet(covariance)[1] - reml * np.linalg.slogdet(fit.normalized_cov_params)[1]
        )
        return log_determinants + df * (1 + np.log(2 * np.pi * fit.ssr / df))

    products = CrossProducts(matrices, reml)
    products.set_response(y)
    profile = Profile(products, np.random.default_rng(0).uniform(0.1, 0.7, effects.theta_size))
    assert profile.deviance == pytest.approx(compute_expected_deviance(profile.theta))
    assert profile.gradient == pytest.approx(
        optimize.approx_fprime(profile.theta, compute_expected_deviance, 1e-6), abs=1e-3
    )


def test_statistics_are_invariant_to_scaling():
    rows = simulate_trials(1)
    unscaled = fit_model(rows, UNCORRELATED)
    scaled = fit_model(rows.with_columns(pl.col("x") * 1e4, pl.col("y") / 1e3 + 1e3), UNCORRELATED)
    assert scaled.singular == unscaled.singular
    for name in ("statistic", "df"):
        assert scaled.get_term("x")[name] == pytest.approx(unscaled.get_term("x")[name], rel=1e-3)


def test_likelihood_ratio_matches_full_and_reduced_fits():
    rows = simulate_trials(4, "binomial", effect=0.5)
    full = fit_model(rows, UNCORRELATED, "binomial")
    reduced = fit_model(rows, UNCORRELATED.replace("~ x", "~ 1"), "binomial")
    expected = 2 * (full.log_likelihood - reduced.log_likelihood)
    assert full.get_term("x")["statistic"] == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("family", ["gaussian", "binomial"])
def test_contrast_matches_coefficient_of_recoded_model(family):
    rows = simulate_trials(4, family, effect=0.5).with_columns(shifted=pl.col("x") - 0.5)
    contrasts = {"upper": {"(Intercept)": 1, "x": 0.5}, "invalid": {"x": 1, "z": 1}}
    upper, invalid = fit_model(rows, UNCORRELATED, family, contrasts=contrasts).contrasts.to_dicts()
    recoded = fit_model(rows, UNCORRELATED.replace("~ x", "~ shifted"), family, tested_terms=["(Intercept)"])
    for column in ("estimate", "std_error", "statistic", "df"):
        assert upper[column] == pytest.approx(recoded.get_term("(Intercept)")[column], rel=0.01)
    assert invalid["estimate"] is None


@pytest.mark.parametrize(
    ("formula", "simplifications"),
    [(CORRELATED, ("singular: removed the correlations between random effects",)), (UNCORRELATED, ())],
)
def test_singular_fit_is_simplified_and_flagged(formula, simplifications):
    rows = simulate_trials(0).with_columns(y=pl.col("y") - pl.col("y").mean().over("item", "x"))
    fit = fit_model(rows, formula)
    assert (fit.singular, fit.converged, fit.formula_used) == (True, True, UNCORRELATED)
    assert fit.simplifications == simplifications


def test_correlations_are_removed_before_inestimable_slopes():
    rows = simulate_trials(0).group_by("item", "x", maintain_order=True).agg(pl.col("y").mean())
    fit = fit_model(rows, "y ~ x + (1 + x | item)")
    assert fit.formula_used == "y ~ x + (1 | item)"
    assert [step.split()[-1] for step in fit.simplifications] == ["effects", "slopes"]


@pytest.mark.parametrize("response", [pl.col("x") > 0, pl.col("y") | (pl.col("x") > 0), pl.col("item") < 9])
def test_separation_is_reported_as_a_failure(response):
    fit = fit_model(simulate_trials(0, "binomial").with_columns(y=response), "y ~ x + (1 | item)", "binomial")
    assert "no finite estimate" in fit.failure


def test_unconverged_fit_is_flagged_and_has_no_p_value(monkeypatch):
    monkeypatch.setattr(logistic, "GRADIENT_TOLERANCE", 0.5)
    fit = fit_model(simulate_trials(4, "binomial"), "y ~ x + (1 | item)", "binomial")
    assert fit.converged is False
    assert fit.get_term("x")["p_value"] is None


def test_aliased_term_is_dropped_and_reported():
    fit = fit_model(simulate_trials(0).with_columns(z=2 * pl.col("x")), "y ~ x + z + (1 | item)")
    assert fit.terms.height == 2
    assert "confounded" in fit.simplifications[0]


def test_slopes_are_added_only_for_within_group_terms():
    rows = simulate_trials(0).with_columns(long=pl.col("item") % 2)
    assert add_random_effects(rows, "y ~ x * long", ["participant", "item"]) == (
        "y ~ x * long + (1 + x + long + x:long | participant) + (1 + x | item)"
    )


@pytest.mark.parametrize(
    ("formula", "family", "reason"),
    [
        ("y ~ z + (1 | item)", "gaussian", "no column is named z"),
        ("y ~ x + (1 | item)", "binomial", "other than 0 and 1"),
        ("one ~ x + (1 | item)", "gaussian", "does not vary"),
        ("y ~ x + (1 | one)", "gaussian", "the grouping factor one has 1 level"),
        ("y ~", "gaussian", "expected a column name at character 4"),
        ("y ~ 0 + (1 | item)", "gaussian", "no fixed effects"),
    ],
)
def test_invalid_model_reports_its_failure(formula, family, reason):
    fit = fit_model(simulate_trials(0).with_columns(one=1), formula, family)
    assert reason in fit.failure
    assert fit.terms.is_empty()


def test_formula_is_not_evaluated_as_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    call = "open('marker', 'w').write('')"
    assert fit_model(simulate_trials(0), f"y ~ x + I({call}) + (1 | item)").failure
    assert fit_model(simulate_trials(0).rename({"x": call}), f"y ~ `{call}` + (1 | item)").failure is None
    assert not list(tmp_path.iterdir())


def test_stored_rows_reproduce_the_fit(db):
    rows = simulate_trials(0)
    rows = rows.with_columns(rows["y"].scatter([0, 1], [None, np.nan]))
    failed_id = store_fit(
        db, FitRequest("simulated", "test", "invalid", rows, "y ~ z"), fit_model(rows, "y ~ z")
    )
    fit = fit_model(rows, CORRELATED)
    fit_id = store_fit(db, FitRequest("simulated", "test", "valid", rows, CORRELATED), fit)
    assert read_model_rows(db, failed_id).is_empty()
    assert fit.n == rows.height - 2
    ((cells,),) = db.sql("SELECT cells FROM mixed_model_rows WHERE row_index = 1").fetchall()
    assert json.loads(cells) == rows.row(2, named=True)
    assert_frame_equal(fit_model(read_model_rows(db, fit_id), CORRELATED).terms, fit.terms)


@pytest.mark.parametrize("fixed_effects", ["x * label", "0 + label + x"])
def test_uncoded_text_column_matches_treatment_coded_regression(fixed_effects):
    rows = simulate_trials(0).with_columns(label=pl.format("level {}", pl.col("item") % 3))
    expected = sm.OLS.from_formula(f"y ~ {fixed_effects}", rows.to_pandas()).fit()
    estimates = fit_model(rows, f"y ~ {fixed_effects}").terms["estimate"]
    assert sorted(estimates) == pytest.approx(sorted(expected.params))
