"""Compares three fits to public data with lme4 2.0.6. A column is +0.5 at the level of its name."""

import polars as pl
import pytest

from gardenpath.studies.fetch import fetch_studies
from gardenpath.studies.read import read_study
from gardenpath_analysis.stats.mixed_model import fit_model

AMBIGUOUS = (pl.col("ambiguity") == "ambiguous") - 0.5


@pytest.fixture
def load_tables(tmp_path, public_sources):
    def fetch_tables(study):
        assert fetch_studies([study], tmp_path) == {}
        return read_study(tmp_path / study).tables

    return fetch_tables


def build_trials(tables):
    return (
        tables["readings"]
        .join(tables["sentences"], on=["item", "condition"])
        .with_columns(ambiguous=AMBIGUOUS)
    )


def assert_fit_matches(fit, row_count, log_likelihood, is_singular, estimates, std_errors):
    assert (fit.n, fit.singular, fit.converged) == (row_count, is_singular, True)
    assert fit.log_likelihood == pytest.approx(log_likelihood, abs=0.01)
    assert fit.terms["estimate"].to_list() == pytest.approx(estimates, rel=0.01)
    assert fit.terms["std_error"].to_list() == pytest.approx(std_errors, rel=0.05)


def test_statsmodels_fit_matches_lme4(load_tables):
    rows = (
        build_trials(load_tables("fang2021"))
        .filter(region=3)
        .with_columns(npz=(pl.col("construction") == "NP/Z") - 0.5)
    )
    fit = fit_model(rows, "value ~ ambiguous * npz + (1 | participant) + (1 | item)", engine="statsmodels")
    assert fit.engine == "statsmodels"
    estimates, std_errors = [1122.17, 298.879, 169.601, 188.687], [38.8443, 64.7533, 64.7825, 129.485]
    assert_fit_matches(fit, 249, -1886.309, False, estimates, std_errors)


def test_singular_fit_with_correlated_slopes_matches_lme4(load_tables):
    rows = build_trials(load_tables("sap")).filter(pl.col("word_index") == pl.col("critical_word") + 1)
    formula = "value ~ ambiguous + (1 + ambiguous | participant) + (1 + ambiguous | item)"
    fit = fit_model(rows, formula, simplify=False)
    assert fit.engine == "profiled"
    assert_fit_matches(fit, 15907, -118390.015, True, [540.905, 150.201], [10.5103, 13.7052])


def test_logistic_fit_matches_lme4(load_tables):
    tables = load_tables("irwin2023")
    condition_code = pl.col("published_condition").str
    rows = tables["answers"].join(tables["questions"], on=["item", "condition", "question"])
    rows = rows.with_columns(
        garden_path=condition_code.starts_with("GP") - 0.5,
        ambiguous=condition_code.contains("-A-") - 0.5,
        context=pl.col("item") + pl.col("condition"),
    )
    fit = fit_model(
        rows,
        "recorded_correct ~ garden_path * ambiguous + (1 | participant) + (1 | context)",
        "binomial",
        tested_terms=[],
    )
    estimates, std_errors = (
        [0.479241, -0.190791, -0.360556, -0.516535],
        [0.105599, 0.104752, 0.104834, 0.215077],
    )
    assert_fit_matches(fit, 2368, -1495.169, False, estimates, std_errors)
