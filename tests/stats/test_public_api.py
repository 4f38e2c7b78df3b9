"""Tests of `fit_mixed_model`, on synthetic data."""

import inspect
from dataclasses import fields
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from gardenpath.api.mixed_models import MixedModelResult, fit_mixed_model
from gardenpath.api.power import power
from gardenpath.errors import GardenpathError
from stats.synthetic_data import simulate_factorial_trials

TRIALS = simulate_factorial_trials(24, 18, 0.5).with_columns(
    ambiguity=pl.when(pl.col("a") > 0).then(pl.lit("ambiguous")).otherwise(pl.lit("unambiguous")),
    construction=((pl.col("participant") // 2 + pl.col("item")) % 3).replace_strict(
        {0: "NP/Z", 1: "MV/RR", 2: "NP/S"}
    ),
    item=pl.format("item {}", "item"),
    is_slow=pl.col("y") > 6,
)
FORMULA = "y ~ ambiguity + (1 | participant) + (1 | item)"
R_CODING = """for (name in c("ambiguity", "construction"))
    contrasts(rows[[name]]) <- contr.sum(nlevels(rows[[name]])) / 2
"""


def test_linear_model_of_text_factors_matches_lmertest(evaluate_in_r):
    formula = "y ~ ambiguity * construction + trial + (1 + ambiguity | participant) + (1 | item)"
    expected = evaluate_in_r(
        TRIALS,
        f"""{R_CODING}fit <- lmer({formula}, rows, control = exact)
        list(terms = coef(summary(fit)), log_likelihood = c(logLik(fit)),
            joint_p_value = anova(fit)["construction", "Pr(>F)"])""",
    )
    contrasts = {"construction": [{"construction[MV/RR]": 1}, {"construction[NP/S]": 1}]}
    result = fit_mixed_model(TRIALS, formula, simplify=False, contrasts=contrasts)
    assert result.terms["term"].to_list() == [
        "(Intercept)",
        "ambiguity[ambiguous]",
        "construction[MV/RR]",
        "construction[NP/S]",
        "trial",
        "ambiguity[ambiguous]:construction[MV/RR]",
        "ambiguity[ambiguous]:construction[NP/S]",
    ]
    actual = result.terms["estimate", "std_error", "df", "statistic", "p_value"].to_numpy()
    assert actual == pytest.approx(np.array(expected["terms"]), rel=1e-3, abs=1e-5)
    assert result.log_likelihood == pytest.approx(expected["log_likelihood"], abs=1e-4)
    assert result.contrasts["p_value"].item() == pytest.approx(expected["joint_p_value"], rel=1e-3)
    assert "ambiguity[ambiguous]" in result.variances["term"]


def test_logistic_model_of_text_factors_matches_lme4(evaluate_in_r):
    formula = "is_slow ~ ambiguity + construction + (1 | participant) + (1 | item)"
    expected = evaluate_in_r(
        TRIALS.cast({"is_slow": int}),
        f"""{R_CODING}fit <- glmer({formula}, rows, binomial, glmerControl(optimizer = "bobyqa"))
        list(terms = coef(summary(fit))[, 1:2], p_value = drop1(fit, test = "Chisq")["ambiguity", 4])""",
    )
    terms = fit_mixed_model(TRIALS, formula, family="binomial").terms
    estimates, std_errors = np.transpose(expected["terms"])
    assert terms["estimate"].to_numpy() == pytest.approx(estimates, abs=2e-3)
    assert terms["std_error"].to_numpy() == pytest.approx(std_errors, rel=0.03)
    assert terms["p_value"][1] == pytest.approx(expected["p_value"], rel=0.01)
    assert not terms["p_value"].has_nulls()


def test_coefficients_equal_differences_of_level_means():
    means = dict(TRIALS.group_by("ambiguity").agg(pl.mean("y")).rows())
    assert fit_mixed_model(TRIALS, "y ~ ambiguity").terms["estimate"].to_list() == pytest.approx(
        [np.mean(list(means.values())), means["ambiguous"] - means["unambiguous"]]
    )
    level_means = TRIALS.group_by("construction").agg(pl.mean("y")).sort("construction")["y"].to_numpy()
    assert fit_mixed_model(TRIALS, "y ~ construction").terms["estimate"][1:].to_list() == pytest.approx(
        2 * (level_means - level_means.mean())[:2]
    )


def test_intercept_only_logistic_model_is_tested_against_chance():
    (term,) = fit_mixed_model(pl.DataFrame({"y": [1] * 30 + [0] * 10}), "y ~ 1", "binomial").terms.to_dicts()
    assert term["estimate"] == pytest.approx(np.log(3), abs=1e-4)
    assert term["statistic"] == pytest.approx(2 * (30 * np.log(1.5) + 10 * np.log(0.5)))


def test_crossing_with_an_interaction_includes_the_main_effect():
    terms = fit_mixed_model(TRIALS, "y ~ a * b:trial + (1 | item)").terms["term"]
    assert terms.to_list() == ["(Intercept)", "a", "b:trial", "a:b:trial"]


@pytest.mark.parametrize("dtype", ["str", "string", object, "category"])
def test_pandas_frame_with_missing_values_matches_polars(dtype):
    frame = TRIALS.to_pandas().astype({"ambiguity": dtype, "item": dtype, "participant": "Int64"})
    frame.loc[0, "y"], frame.loc[1, "y"] = np.nan, np.inf
    frame.loc[2, "ambiguity"], frame.loc[3, "item"], frame.loc[4, "participant"] = np.nan, None, pd.NA
    frame[7] = [object()] * len(frame)
    frame = frame.set_axis(frame.index[::-1])
    original = frame.copy()
    result = fit_mixed_model(frame, FORMULA)
    assert result.n == TRIALS.height - 5
    assert_frame_equal(result.terms, fit_mixed_model(TRIALS[5:], FORMULA).terms)
    assert frame.equals(original)


@pytest.mark.parametrize("library", ["polars", "pandas"])
def test_declared_level_order_is_used_without_unobserved_levels(library):
    levels = ["unambiguous", "ambiguous", "unobserved"]
    if library == "polars":
        frame = TRIALS.cast({"ambiguity": pl.Enum(levels)})
    else:
        frame = TRIALS.to_pandas().astype({"ambiguity": pd.CategoricalDtype(levels)})
    result = fit_mixed_model(frame, FORMULA)
    assert result.factor_levels == {"ambiguity": levels[:2]}
    assert result.terms["term"][1] == "ambiguity[unambiguous]"
    assert result.terms["estimate"][1] == pytest.approx(
        -fit_mixed_model(TRIALS, FORMULA).terms["estimate"][1]
    )


def test_polars_categorical_is_coded_like_text():
    frame = TRIALS.cast({"ambiguity": pl.Categorical, "item": pl.Categorical})
    assert_frame_equal(fit_mixed_model(frame, FORMULA).terms, fit_mixed_model(TRIALS, FORMULA).terms)


def test_pandas_categorical_of_numbers_is_a_factor():
    frame = TRIALS.to_pandas().assign(size=lambda rows: pd.Categorical(rows["participant"] % 3 + 9))
    assert fit_mixed_model(frame, "y ~ size").terms["term"].to_list() == [
        "(Intercept)",
        "size[9]",
        "size[10]",
    ]


def test_formula_used_reproduces_a_simplified_fit():
    frame = TRIALS.with_columns(pl.col("y") - pl.mean("y").over("item", "construction"))
    result = fit_mixed_model(frame, "y ~ ambiguity + (1 + construction | item) + (1 | participant)")
    assert result.formula_used == "y ~ ambiguity + (1 + construction || item) + (1 | participant)"
    assert len(result.simplifications) == 1
    assert_frame_equal(fit_mixed_model(frame, result.formula_used, simplify=False).terms, result.terms)


def test_engine_and_reml_are_applied():
    result = fit_mixed_model(TRIALS, FORMULA, reml=False, engine="statsmodels")
    assert (result.engine, result.reml, result.converged) == ("statsmodels", False, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"family": "ordinal"}, "family must be one of 'gaussian', 'binomial'; got 'ordinal'"),
        ({"engine": "lme4"}, "engine must be one of 'auto', 'statsmodels', 'profiled'; got 'lme4'"),
        ({"formula": None}, "formula must be a string"),
        ({"formula": "log(y) ~ a"}, "function calls such as log()"),
        ({"formula": "y ~ y + a"}, "the response y is on both sides"),
        ({"formula": "y ~ typo"}, "no column is named typo; the columns are y, a, b"),
        (
            {"formula": "y ~ typo", "data": TRIALS.to_pandas()},
            "no column is named typo; the columns are y, a",
        ),
        ({"formula": "ambiguity ~ a"}, "the response ambiguity must be numeric"),
        ({"family": "binomial"}, "y has values other than 0 and 1"),
        ({"family": "binomial", "data": TRIALS.with_columns(y=pl.col("a") > 0)}, "no finite estimate"),
        ({"data": TRIALS.to_dicts()}, "data must be a Polars or pandas DataFrame; got list"),
        ({"data": TRIALS.clear()}, "none of the 0 rows"),
        ({"data": TRIALS.with_columns(y=None)}, "has a finite value in all of"),
        ({"data": TRIALS.filter(a=0.5)}, "ambiguity has only the level 'ambiguous'"),
        ({"data": TRIALS.with_columns(item=1)}, "the grouping factor item has 1 level"),
        ({"data": TRIALS.with_columns(ambiguity=date(2020, 1, 1))}, "column ambiguity has type Date"),
        ({"data": TRIALS.with_columns(item=pl.concat_list("a"))}, "column item has type List"),
        ({"data": TRIALS.with_columns(ambiguity=pl.col("trial").cast(str))}, "convert any numbers"),
        ({"data": pd.DataFrame({"y": [1, "a"]}), "formula": "y ~ 1"}, "column y must hold only numbers"),
        ({"data": TRIALS.to_pandas().rename(columns={"a": "y"})}, "data has 2 columns named y"),
        (
            {"contrasts": {"c": {"ambiguity": 1}}},
            "no term 'ambiguity'; its terms are (Intercept), ambiguity[",
        ),
        ({"contrasts": {"c": [1, -1]}}, "contrasts['c'] must map terms to finite weights"),
        ({"contrasts": [1, -1]}, "contrasts must map each contrast's name"),
    ],
)
def test_invalid_input_raises_a_one_line_error(arguments, message):
    with pytest.raises(GardenpathError) as error:
        fit_mixed_model(**{"data": TRIALS, "formula": FORMULA} | arguments)
    assert message in str(error.value)
    assert "\n" not in str(error.value)


def test_docstrings_describe_every_parameter_and_field():
    for function in (fit_mixed_model, power):
        for name in inspect.signature(function).parameters:
            assert f"\n    {name}: " in function.__doc__
    for field in fields(MixedModelResult):
        assert f"\n    {field.name}: " in MixedModelResult.__doc__
