"""Compares cached and parallel fits with direct ones, on synthetic data."""

from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from gardenpath_analysis.stats import parallel_fitting
from gardenpath_analysis.stats.mixed_model import fit_model
from gardenpath_analysis.stats.parallel_fitting import FitRequest, fit_models
from stats.synthetic_data import simulate_trials

ROWS = simulate_trials(0, "binomial", effect=0.5).with_columns(pl.col("y").cast(int), sentence_id=1)
REQUEST = FitRequest("study", "analysis", "name", ROWS, "y ~ x + (1 | item)", "binomial")


@pytest.fixture
def fitted_formulas(monkeypatch):
    """Record the formula of each fit that misses the cache."""
    formulas = []

    def record_fit(rows, formula, *arguments, **options):
        formulas.append(formula)
        return fit_model(rows, formula, *arguments, **options)

    monkeypatch.setattr(parallel_fitting, "fit_model", record_fit)
    return formulas


def test_cache_ignores_name_and_unused_columns(tmp_path, fitted_formulas):
    (first_fit,) = fit_models([REQUEST], tmp_path)
    (cached_fit,) = fit_models(
        [replace(REQUEST, name="other", rows=ROWS.with_columns(sentence_id=2))], tmp_path
    )
    assert len(fitted_formulas) == 1
    assert_frame_equal(cached_fit.terms, first_fit.terms, check_exact=True)


@pytest.mark.parametrize(
    "change",
    [
        {"rows": ROWS.with_columns(y=1 - pl.col("y"))},
        {"formula": "y ~ x + (1 | participant)"},
        {"family": "gaussian"},
        {"tested_terms": []},
        {"contrasts": {"twice": {"x": 2}}},
        {"engine": "statsmodels"},
    ],
)
def test_changed_input_invalidates_cache(tmp_path, fitted_formulas, change):
    fit_models([REQUEST], tmp_path)
    fit_models([replace(REQUEST, **change)], tmp_path)
    assert len(fitted_formulas) == 2


def test_changed_factor_codes_invalidate_cache(tmp_path, fitted_formulas):
    request = replace(REQUEST, formula="y ~ f + (1 | item)", codes={"f": ["x"]})
    fit_models([request, replace(request, rows=ROWS.with_columns(-pl.col("x")))], tmp_path)
    assert len(fitted_formulas) == 2


def test_changed_source_code_invalidates_cache(tmp_path, fitted_formulas, monkeypatch):
    fit_models([REQUEST], tmp_path)
    monkeypatch.setattr(parallel_fitting, "_compute_code_version", lambda: ["edited"])
    fit_models([REQUEST], tmp_path)
    assert len(fitted_formulas) == 2


def test_parallel_fits_match_direct_fits(monkeypatch):
    monkeypatch.setattr(parallel_fitting, "MIN_PARALLEL_COST", 0)
    requests = [
        replace(REQUEST, rows=ROWS.head(200)),
        REQUEST,
        replace(REQUEST, formula="y ~ absent"),
        replace(REQUEST, formula="y ~"),
    ]
    for request, fit in zip(requests, fit_models(requests, None), strict=True):
        expected = fit_model(request.rows, request.formula, request.family)
        assert fit.failure == expected.failure
        assert_frame_equal(fit.terms, expected.terms)
