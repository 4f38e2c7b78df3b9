"""Tests of the setting `analysis.engine`, on synthetic data."""

import pytest

from gardenpath.errors import GardenpathError
from gardenpath.params import read_params
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES
from gardenpath_analysis.stats import statsmodels_engine
from gardenpath_analysis.stats.mixed_model import fit_model
from simulated_designs import convert_to_study, cross_factors
from simulated_designs import simulate_trials as simulate_design_trials
from stats.synthetic_data import simulate_trials

DESIGN = cross_factors(ambiguity=["ambiguous", "unambiguous"])


def build_study(analysis_db, name, plan):
    return convert_to_study(analysis_db, DESIGN, simulate_design_trials(DESIGN, 8, 8), name, plan)


@pytest.mark.parametrize(
    ("params_yaml", "default_engine"),
    [
        ("analysis: {}", "profiled"),
        ("analysis: {engine: auto}", "profiled"),
        ("analysis: {engine: profiled}", "profiled"),
        ("analysis: {engine: statsmodels}", "statsmodels"),
    ],
)
def test_plan_overrides_params(analysis_db, tmp_path, params_yaml, default_engine):
    (tmp_path / "params.yaml").write_text(params_yaml)
    plans = {"unset": {}} | {engine: {"engine": engine} for engine in ("auto", "profiled", "statsmodels")}
    analysis_db.load_studies(*(build_study(analysis_db, name, plan) for name, plan in plans.items()))
    analysis_db.run_analyses("design_models", engine=read_params(tmp_path / "params.yaml").analysis.engine)
    assert set(analysis_db.db.sql("SELECT study, engine FROM mixed_models").fetchall()) == {
        ("unset", default_engine),
        ("auto", default_engine),
        ("profiled", "profiled"),
        ("statsmodels", "statsmodels"),
    }


def test_invalid_engine_is_rejected(analysis_db, tmp_path):
    (tmp_path / "params.yaml").write_text("analysis: {engine: lme4}")
    with pytest.raises(GardenpathError, match=r"engine.*'auto', 'statsmodels' or 'profiled'"):
        read_params(tmp_path / "params.yaml")
    with pytest.raises(GardenpathError, match=r"engine.*'auto', 'statsmodels' or 'profiled'"):
        build_study(analysis_db, "s", {"engine": "lme4"})


def test_replicated_papers_studies_select_statsmodels():
    names = {
        name
        for name, study in PUBLIC_STUDIES.items()
        if study.settings.get("analysis", {}).get("engine") == "statsmodels"
    }
    assert names == {"irwin2023", "ewt_propbank", "sturt1999", "grodner2003", "fang2021"}


@pytest.mark.parametrize(
    ("formula", "family", "expected_engine"),
    [
        ("y ~ x + (1 + x || item)", "gaussian", "statsmodels"),
        ("y ~ x + (1 + x | item)", "gaussian", "profiled"),
        ("y ~ x", "gaussian", "profiled"),
        ("y ~ x + (1 | item)", "binomial", "laplace"),
    ],
)
def test_fit_records_the_engine_that_ran(formula, family, expected_engine):
    fit = fit_model(simulate_trials(1, family), formula, family, simplify=False, engine="statsmodels")
    assert fit.engine == expected_engine


@pytest.mark.parametrize("limit", ["MAX_ROW_COUNT", "MAX_EFFECT_COUNT"])
def test_model_too_large_for_statsmodels_falls_back_to_profiled(monkeypatch, limit):
    monkeypatch.setattr(statsmodels_engine, limit, 10)
    assert fit_model(simulate_trials(1), "y ~ x + (1 | item)", engine="statsmodels").engine == "profiled"
