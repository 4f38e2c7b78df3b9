"""Tests of power analysis. All participants are synthetic, except those of the public study `sap`."""

import io
import subprocess

import numpy as np
import polars as pl
import pytest
from scipy import stats

import gardenpath
from benchmarks.power import write_synthetic_pilot
from gardenpath.studies.fetch import fetch_studies
from gardenpath.studies.read import read_study_by_name
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.power import assumptions
from gardenpath_analysis.power.estimation import estimate_power
from gardenpath_analysis.power.settings import PowerSettings
from gardenpath_analysis.power.variances import RandomEffectSds, VarianceSummary, read_default_variances
from synthetic_studies import SETTINGS, cross_conditions

# From `python -m benchmarks.power`: 1,000 simulations of this pilot by lme4, tested by lmerTest.
LME4_POWER = 0.656
DEFAULT_SETTINGS = {
    "study": "s",
    "participants": [16],
    "simulations": 100,
    "variances_from": None,
    "effect": None,
    "items": None,
    "contrast": None,
    "place": "span",
    "measure": None,
    "seed": 0,
}


@pytest.fixture(scope="module")
def pilot_repo(tmp_path_factory):
    write_synthetic_pilot(repo := tmp_path_factory.mktemp("pilot"), ["a"])
    return repo


def run_power(analysis_db, **settings):
    return estimate_power(analysis_db.db, PowerSettings(**DEFAULT_SETTINGS | settings))


def test_power_matches_simulation_with_lme4(pilot_repo):
    rows = gardenpath.power("pilot", 48, effect=30, simulations=500, repo=pilot_repo)
    std_error = np.sqrt(LME4_POWER * (1 - LME4_POWER) * (1 / 500 + 1 / 1000))
    assert rows["power"].item() == pytest.approx(LME4_POWER, abs=3 * std_error)


def test_command_prints_table_and_assumptions_and_writes_curve(pilot_repo):
    command = "gardenpath power --study pilot --participants 32,8 --simulations 40"
    process = subprocess.run(command.split(), cwd=pilot_repo, capture_output=True, text=True)
    rows = pl.read_csv(io.StringIO(process.stdout))
    assert rows["participants"].to_list() == [8, 32] and rows["power"].is_sorted()
    assert (rows["ci_low"] <= rows["power"]).all() and (rows["power"] <= rows["ci_high"]).all()
    assert (
        "optimistic" in process.stderr
        and "Participants" in (pilot_repo / "results/power-pilot.svg").read_text()
    )


def test_false_positive_rate_is_five_percent(analysis_db):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(16)))
    rows, notes = run_power(analysis_db, effect=0, participants=[24], simulations=600)
    assert 0.025 < rows["power"].item() < 0.07 and "borrowed from the self-paced reading" in notes[-1]


def test_power_without_item_variance_matches_paired_t_test(analysis_db, monkeypatch):
    sds = {"participant": RandomEffectSds(mean=0.3, effect=0.2), "item": RandomEffectSds(mean=0, effect=0)}
    monkeypatch.setattr(
        assumptions,
        "read_default_variances",
        lambda _: VarianceSummary(source="", mean_ms=400, residual=0.1, **sds),
    )
    sentences = [row for row in cross_conditions(2) if row["construction"] == "NP/Z"]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences))
    rows, _ = run_power(analysis_db, effect=40, items=20, simulations=600)
    noncentrality, critical_t = 0.1 / np.sqrt((0.2**2 + 2 * 0.1**2 / 10) / 16), stats.t.ppf(0.975, 15)
    assert rows["power"].item() == pytest.approx(stats.nct.sf(critical_t, 15, noncentrality), abs=0.06)


def test_external_variance_is_equal_for_every_pair_of_levels(analysis_db):
    levels = ["a", "b", "c"]
    sentences = [{"item": "1", "condition": level, "kind_of": level, "sentence": "Yes."} for level in levels]
    analysis_db.load_studies(
        analysis_db.build_study("s", {"factors": {"kind_of": levels}}, sentences=sentences)
    )
    summary = read_default_variances("span")
    covariance = summary.expand_to_design(Design.from_study(analysis_db.db, "s")).cell_covariances[
        "participant"
    ]
    for weights in ([1, -1, 0], [1, 0, -1], [0, 1, -1]):
        assert weights @ covariance @ weights == pytest.approx(summary.participant.effect**2)
    assert covariance.mean() == pytest.approx(summary.participant.mean**2)


def test_default_variances_match_the_sap_study(analysis_db, public_sources, tmp_path):
    assert fetch_studies(["sap"], tmp_path) == {}
    analysis_db.load_studies(read_study_by_name(tmp_path, "sap"))
    for analysis_region in ("span", "position 0", "position 1", "position 2"):
        settings = PowerSettings.model_construct(variances_from="sap", measure=None, place=analysis_region)
        computed, stored = (
            assumptions.load_external_variances(analysis_db.db, settings),
            read_default_variances(analysis_region),
        )
        assert (computed.mean_ms, computed.residual) == pytest.approx(
            (stored.mean_ms, stored.residual), rel=0.003
        )
        for group in ("participant", "item"):
            assert dict(getattr(computed, group)) == pytest.approx(dict(getattr(stored, group)), abs=0.001)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "--effect is required because s has no reading times"),
        ({"effect": 9, "contrast": "x"}, "one of 'ambiguity: ambiguous - unambiguous'"),
        ({"effect": 9, "place": "end"}, "one of 'span'"),
        ({"effect": 9, "variances_from": "s"}, "s has no trial-level reading times"),
        ({"effect": 9, "participants": [10_000], "items": 500}, "at most 500,000"),
    ],
)
def test_invalid_settings_are_rejected(analysis_db, settings, message):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(4)))
    with pytest.raises(gardenpath.GardenpathError, match=message):
        run_power(analysis_db, **settings)
