"""Validation of the analysis plan in study.yaml."""

import pytest
from pydantic import ValidationError

from analysis_database import AnalysisDatabase
from design.full_study import build_full_study
from gardenpath.errors import GardenpathError
from gardenpath.formula import parse_formula
from gardenpath.studies.plan import AnalysisPlan


@pytest.mark.parametrize(
    "formula", ["rt ~ 1", "log_rt~a*b+(1+a:b||participant)+(1|item)", "regression ~ 0 + a + ( 0 + a | item )"]
)
def test_valid_formula_can_be_parsed(formula):
    assert parse_formula(AnalysisPlan(formulas={"custom": formula}).formulas["custom"]).response in formula


@pytest.mark.parametrize(
    ("plan", "expected_message"),
    [
        ({"spilover": 1}, "spilover"),
        ({"exclusions": {"min_rt": 100}}, "min_rt"),
        ({"exclusions": {"min_rt_ms": 900, "max_rt_ms": 100}}, "must be below"),
        ({"exclusions": {"min_accuracy": 80}}, "min_accuracy"),
        ({"formulas": {"a": "rt ~ log(a)"}}, "write names"),
        ({"formulas": {"a": "rt ~ a + + b"}}, "write names"),
        ({"formulas": {"a": "rt ~ (a + b) * c"}}, "write names"),
        ({"formulas": {"a": "RT ~ a"}}, "left side"),
        ({"contrasts": {"a": {"x": 1, "y": 1}}}, "sum to 0"),
        ({"regions": {"span": {"words": 1}}}, "is taken"),
        ({"regions": {"a": {"words": 1, "marked": 1}}}, "give either"),
        ({"exclusions": {"keep_if": {"age": {}}}}, "give either"),
        ({"exclusions": {"sd_within": "subject"}}, "sd_within"),
    ],
)
def test_invalid_plan_raises_validation_error(plan, expected_message):
    with pytest.raises(ValidationError, match=expected_message):
        AnalysisPlan(**plan)


@pytest.mark.parametrize(
    "plan",
    [
        {"formulas": {"a": "rt ~ typo + (1 | item)"}},
        {"formulas": {"a": "ambiguity * typo_lag1"}},
        {"transforms": {"typo": "z"}},
        {"groups": ["typo"]},
        {"garden_path": "typo"},
        {"contrasts": {"a": {"ambiguous": 1, "typo": -1}}},
        {"exclusions": {"by_measure": {"typo": {"min_rt_ms": 80}}}},
        {"exclusions": {"items": ["typo"]}},
        {"exclusions": {"keep_if": {"typo": "L1"}}},
        {"exclusions": {"drop_if": {"language_group": "typo"}}},
    ],
)
def test_name_missing_from_study_is_rejected(plan):
    with pytest.raises(GardenpathError, match=r"study\.yaml: analysis\..*'typo"):
        build_full_study(AnalysisDatabase, plan)


@pytest.mark.parametrize(
    ("plan", "expected_message"),
    [
        ({"exclusions": {"participants": 99}}, "no participant 99"),
        ({"exclusions": {"keep_if": {"language_group": {"min": 1}}}}, "not all numbers"),
        ({"regions": {"late": {"marked": 9}}}, "no region 9"),
        ({"groups": "verb_bias"}, "no variable of participants"),
    ],
)
def test_inapplicable_rule_is_rejected(plan, expected_message):
    with pytest.raises(GardenpathError, match=expected_message):
        build_full_study(AnalysisDatabase, plan)
