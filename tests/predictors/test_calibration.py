"""Tests the reading-time regressions against statsmodels, on a synthetic corpus."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from gardenpath_analysis.predictors.calibration import (
    FOLD_COUNT,
    compute_likelihood_gains,
    fit_net_coefficients,
)


@pytest.fixture
def synthetic_corpus():
    rng = np.random.default_rng(0)
    controls = rng.normal(5, 2, size=(800, 2))
    predictor = controls[:, :1] + rng.normal(size=(800, 2))
    reading_times = 300 + controls @ [4, -2] + predictor @ [6, 3] + rng.normal(0, 10, 800)
    return controls, predictor, reading_times, np.repeat(np.arange(80), 10)


def test_net_coefficients_agree_with_statsmodels(synthetic_corpus):
    controls, predictor, reading_times, sentences = synthetic_corpus
    full = sm.OLS(reading_times, sm.add_constant(np.hstack([controls, predictor])))
    full = full.fit(cov_type="cluster", cov_kwds={"groups": sentences})
    reduced = sm.OLS(reading_times, sm.add_constant(controls)).fit()
    draws = fit_net_coefficients(*synthetic_corpus, bootstrap_samples=1000)
    assert draws[0] == pytest.approx(full.params - np.append(reduced.params, [0, 0]))
    assert draws[1:, -2:].std(axis=0) == pytest.approx(full.bse[-2:], rel=0.15)


def test_likelihood_gains_agree_with_statsmodels(synthetic_corpus):
    controls, predictor, reading_times, sentences = synthetic_corpus
    test_mask = sentences % FOLD_COUNT == 3

    def compute_log_likelihoods(*columns):
        design = sm.add_constant(np.hstack(columns))
        fit = sm.OLS(reading_times[~test_mask], design[~test_mask]).fit()
        return stats.norm.logpdf(reading_times[test_mask], fit.predict(design[test_mask]), fit.resid.std())

    expected = compute_log_likelihoods(controls, predictor) - compute_log_likelihoods(controls)
    assert compute_likelihood_gains(*synthetic_corpus)[test_mask] == pytest.approx(expected, abs=1e-6)
