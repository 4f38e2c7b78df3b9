"""Factors of three or more levels, missing cells, and unusual names. The participants are simulated."""

import shutil
import subprocess

import numpy as np
import pytest
from statsmodels.stats import multivariate
from statsmodels.stats.multitest import multipletests

from design.null_designs import DESIGNS, measure_false_positive_rates
from gardenpath_analysis.report.r_scripts import render_r_script
from gardenpath_analysis.stats.mixed_model_store import read_model_rows
from simulated_designs import convert_to_study, cross_factors, simulate_trials

NO_SPILLOVER = {"spillover": 0}
THREE_LEVEL_DESIGN = cross_factors(a=list("pqr"))


def fetch_span_effects(analysis_db, study="s"):
    return analysis_db.fetch_rows(
        f"FROM design_effects WHERE study = '{study}' AND place = 'span' ORDER BY test_order"
    )


@pytest.mark.parametrize("name", DESIGNS)
def test_false_positive_rate_is_between_three_and_seven_percent(name):
    """Average over the main effects and interactions. `null_designs.py` prints each one's rate."""
    rates = measure_false_positive_rates(name, 400)
    assert 0.03 <= np.mean([rate for test, rate in rates.items() if "|" not in test]) <= 0.07


@pytest.mark.parametrize("name", DESIGNS)
@pytest.mark.parametrize("formulas", [{}, {"custom": "log_rt ~ condition + (1 + condition | participant)"}])
def test_results_are_invariant_to_level_order_and_names(analysis_db, name, formulas):
    (factors, cells), between_factor = DESIGNS[name]
    trials = simulate_trials(
        (factors, cells), between_factor=between_factor, effects={next(iter(cells)): 0.08}
    )
    new_names = {level: f"level {99 - ord(level)}" for levels in factors.values() for level in levels}
    rotated_factors = {
        factor: [new_names[level] for level in levels[1:] + levels[:1]] for factor, levels in factors.items()
    }
    renamed_cells = {
        name: {factor: new_names[level] for factor, level in cells[name].items()} for name in reversed(cells)
    }
    plan = NO_SPILLOVER | {"formulas": formulas}
    analysis_db.load_studies(
        *(
            convert_to_study(analysis_db, design, trials, study, plan)
            for study, design in [("s", (factors, cells)), ("t", (rotated_factors, renamed_cells))]
        )
    )
    analysis_db.run_analyses("design_models")
    first, second = (
        sorted(
            (row["p_value"], row["df"], abs(row["estimate"] or 0))
            for row in fetch_span_effects(analysis_db, study)
        )
        for study in "st"
    )
    assert len(first) > 3
    assert np.array(first) == pytest.approx(np.array(second), rel=2e-3)


def test_three_level_factor_matches_lmertest(analysis_db, evaluate_in_r):
    trials = simulate_trials(THREE_LEVEL_DESIGN, 36, effects={"p": 0.08})
    expected = evaluate_in_r(
        trials,
        """rows[c("a1", "a2")] <- contr.poly(3)[rows$a, ]
        fit <- lmer(log(rt) ~ a + (1 | participant) + (0 + a1 + a2 | participant) +
            (1 | item) + (0 + a1 + a2 | item), rows, control = exact)
        full <- lmer(log(rt) ~ a + (1 + a | participant) + (1 + a | item), rows, control = exact)
        tests <- function(fit) list(f = anova(fit),
            pairs = summary(pairs(emmeans(fit, "a"), adjust = "none")))
        list(same = tests(fit), full = tests(full))""",
    )
    analysis_db.load_studies(convert_to_study(analysis_db, THREE_LEVEL_DESIGN, trials, analysis=NO_SPILLOVER))
    analysis_db.run_analyses("design_models")
    omnibus, *pairs = fetch_span_effects(analysis_db)
    for model, tolerance in (("same", 0.002), ("full", 0.05)):
        assert omnibus["statistic"] == pytest.approx(expected[model]["f"][0]["F value"], rel=tolerance)
        assert omnibus["df"] == pytest.approx(expected[model]["f"][0]["DenDF"], rel=0.05)
        for actual_pair, expected_pair in zip(pairs, expected[model]["pairs"], strict=True):
            assert (actual_pair["statistic"], actual_pair["df"]) == pytest.approx(
                (expected_pair["t.ratio"], expected_pair["df"]), rel=tolerance
            )
    holm_p_values = multipletests([pair["p_value"] for pair in pairs], method="holm")[1]
    assert [pair["holm_p_value"] for pair in pairs] == pytest.approx(holm_p_values)


def test_finding_is_determined_by_omnibus_test(analysis_db):
    analysis_db.load_studies(
        convert_to_study(
            analysis_db,
            THREE_LEVEL_DESIGN,
            simulate_trials(THREE_LEVEL_DESIGN, seed=12),
            "chance",
            NO_SPILLOVER,
        ),
        convert_to_study(
            analysis_db,
            THREE_LEVEL_DESIGN,
            simulate_trials(THREE_LEVEL_DESIGN, effects={"q": 0.3}),
            "real",
            NO_SPILLOVER,
        ),
    )
    analysis_db.run_analyses("design_models")
    omnibus, *pairs = fetch_span_effects(analysis_db, "chance")
    assert min(pair["p_value"] for pair in pairs) < 0.05 < omnibus["p_value"]
    assert not any(pair["is_clear"] for pair in pairs)
    ((claim, figures),) = analysis_db.list_design_findings("chance")
    assert claim == "Readers of “chance” show no clear effect of a."
    assert "F(2, " in figures and " - " not in figures
    ((claim, figures),) = analysis_db.list_design_findings("real")
    assert claim == "Readers of “real” show a clear effect of a."
    assert "“a: p - q” is −" in figures and "“a: q - r” is 1" in figures


def test_crossed_formula_with_missing_cell_tests_estimable_contrasts(analysis_db):
    design = DESIGNS["a 2 x 2 without one cell"][0]
    formulas = {
        name: f"log_rt ~ {terms} + (1 | participant)" for name, terms in [("x", "a * b"), ("c", "condition")]
    }
    analysis_db.load_studies(
        convert_to_study(
            analysis_db, design, simulate_trials(design), analysis=NO_SPILLOVER | {"formulas": formulas}
        )
    )
    analysis_db.run_analyses("design_models")
    sql = "SELECT contrast, p_value FROM reading_contrasts WHERE roi = 0 AND formula_name = '{}'"
    assert len(analysis_db.fetch_mapping(sql.format("x"))) == 4
    assert analysis_db.fetch_mapping(sql.format("x")) == pytest.approx(
        analysis_db.fetch_mapping(sql.format("c")), rel=1e-3
    )


def test_predictor_omnibus_test_matches_hotelling(analysis_db):
    analysis_db.load_studies(
        convert_to_study(analysis_db, THREE_LEVEL_DESIGN, simulate_trials(THREE_LEVEL_DESIGN, 3, 12))
    )
    values = np.random.default_rng(0).normal([0, 0, 0.3], size=(12, 3))
    analysis_db.add_predictor(
        "surprisal", lambda word: values.ravel()[word["sentence_id"] - 1] * (word["roi"] == 0)
    )
    analysis_db.run_analyses("norming")
    expected = multivariate.test_mvmean(np.diff(values))
    actual = analysis_db.fetch_row("FROM predictor_omnibus_tests")
    assert (actual["statistic"], actual["p_value"]) == pytest.approx((expected.statistic, expected.pvalue))
    ((claim, figures),) = analysis_db.list_design_findings("s")
    assert "no clear effect of a" in claim and "F(2, 10)" in figures


@pytest.mark.parametrize("names", [("len", "len_1"), ("function", "in"), ("歧义", "लिंग")])
def test_unusual_factor_names_give_same_fit_and_valid_r_script(analysis_db, tmp_path, names):
    default_design = cross_factors(a=list("pqr"), b=list("xy"))
    renamed_design = cross_factors(**dict(zip(names, default_design[0].values(), strict=True)))
    trials = simulate_trials(default_design, 12, 12)
    analysis_db.load_studies(
        convert_to_study(analysis_db, default_design, trials, "s", NO_SPILLOVER),
        convert_to_study(analysis_db, renamed_design, trials, "t", NO_SPILLOVER),
    )
    analysis_db.run_analyses("design_models")
    first, second = ([row["p_value"] for row in fetch_span_effects(analysis_db, study)] for study in "st")
    assert first == pytest.approx(second, rel=1e-3)

    fit = analysis_db.fetch_row(
        f"FROM mixed_models WHERE fit_id = {fetch_span_effects(analysis_db, 't')[0]['fit_id']}"
    )
    rows = read_model_rows(analysis_db.db, fit["fit_id"])
    script = render_r_script(analysis_db.db, fit, "model", rows.columns)
    (fit_call,) = [line for line in script.splitlines() if line.startswith("fit <-")]
    assert fit_call.isascii() and " in " not in fit_call and "function " not in fit_call
    if shutil.which("Rscript"):
        rows.write_csv(tmp_path / "model.csv")
        (tmp_path / "model.R").write_text(f"{script}write(logLik(fit), 'likelihood')", encoding="utf-8")
        subprocess.run(["Rscript", "model.R"], cwd=tmp_path, check=True)
        assert float((tmp_path / "likelihood").read_text()) == pytest.approx(fit["log_likelihood"], abs=0.1)
