"""Validates an analysis plan against its study, so that a misspelled name fails before any model runs."""

from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path

import polars as pl

from gardenpath.formula import list_formula_variables
from gardenpath.measures import MEASURE_NAMES
from gardenpath.studies.format import EXPERIMENTAL, LEVEL, RESPONSE_TABLES, Study
from gardenpath.studies.plan import (
    LAGGABLE_RESPONSES,
    LAGGED_VARIABLE_PATTERN,
    VARIABLES,
    WORD_VARIABLES,
    Condition,
)

KEEP_OPTION_HINT = ". A column of your files becomes a variable with `gardenpath add --keep`"


def validate_plan(study: Study, words: pl.DataFrame, repo: Path) -> None:
    """Raise ValueError if the plan of `study` refers to something that the study lacks.

    A plan may precede the human data. Names that depend on those data are validated once they exist.
    """
    plan, factors = study.settings.analysis, study.settings.factors
    sentences = study.tables["sentences"]
    for name, weights in plan.contrasts.items():
        conditions = sentences.filter(EXPERIMENTAL)["condition"]
        _validate_references(f"contrasts.{name}", weights, conditions, "condition")
    _validate_references("exclusions.items", plan.exclusions.items, sentences["item"], "item")
    if plan.garden_path is not None:
        levels = factors.get(study.settings.contrast or "", [])[:2]
        _validate_references("garden_path", [plan.garden_path], levels, "level of its contrast named")
    for name, region in plan.regions.items():
        _validate_references(f"regions.{name}.marked", region.marked, words["region"], "region")
    factor_names = (*factors, "participant", "item", "condition")
    if invalid_names := [name for name in plan.transforms if name in factor_names]:
        raise ValueError(f"analysis.transforms: {invalid_names[0]!r} is a factor, and cannot be transformed")
    if any(study.tables[name].height for name in RESPONSE_TABLES):
        _validate_model_variables(study, repo)
        _validate_exclusions_and_groups(study)


def _validate_model_variables(study: Study, repo: Path) -> None:
    plan = study.settings.analysis
    study_names = [*study.settings.factors, *_list_variables(study), *VARIABLES, *WORD_VARIABLES]
    names_by_setting = {
        f"formulas.{name}": list_formula_variables(formula) for name, formula in plan.formulas.items()
    }
    names_by_setting["transforms"] = list(plan.transforms)
    for setting, names in names_by_setting.items():
        # Listing the predictors is slow, and most plans use none.
        if set(names) <= set(study_names):
            continue
        predictors = _list_predictors(study, repo)
        lag_variables = {*predictors, *WORD_VARIABLES, *LAGGABLE_RESPONSES}
        unlagged_names = [
            name
            for name in names
            if not ((lag := LAGGED_VARIABLE_PATTERN.fullmatch(name)) and lag[1] in lag_variables)
        ]
        valid_names = [*study_names, *predictors]
        _validate_references(setting, unlagged_names, valid_names, "variable", KEEP_OPTION_HINT, max_count=60)


def _validate_exclusions_and_groups(study: Study) -> None:
    plan, tables = study.settings.analysis, study.tables
    exclusions, variables = plan.exclusions, tables["variables"]
    if tables["readings"].height:
        measures = tables["readings"]["measure"]
        _validate_references("exclusions.by_measure", exclusions.by_measure, measures, "readings of")
    if exclusions.participants:
        participants = pl.concat(tables[name]["participant"] for name in RESPONSE_TABLES).drop_nulls()
        _validate_references("exclusions.participants", exclusions.participants, participants, "participant")
    participant_variables = variables.filter(LEVEL == "participant")["variable"]
    _validate_references(
        "groups", plan.groups or [], participant_variables, "variable of participants named", KEEP_OPTION_HINT
    )
    for setting, conditions in (
        ("exclusions.keep_if", exclusions.keep_if),
        ("exclusions.drop_if", exclusions.drop_if),
    ):
        _validate_references(setting, conditions, _list_variables(study), "variable", KEEP_OPTION_HINT)
        for name, condition in conditions.items():
            _validate_condition(f"{setting}.{name}", condition, variables.filter(variable=name)["value"])


def _validate_condition(setting: str, condition: Condition, values: pl.Series) -> None:
    if not values.cast(pl.Float64, strict=False).has_nulls():
        return
    if not condition.values:
        raise ValueError(
            f"analysis.{setting}: min and max need a numeric variable, but its values are not all numbers"
        )
    # A condition that matches no value is far more often a misspelling than intended.
    if not values.str.to_lowercase().is_in([value.lower() for value in condition.values]).any():
        _validate_references(setting, condition.values, values, "such value as")


def _list_variables(study: Study) -> list[str]:
    names = study.tables["variables"]["variable"].unique().sort().to_list()
    return [*names, "trial"] if study.tables["trials"].height else names


def _list_predictors(study: Study, repo: Path) -> list[str]:
    from gardenpath.measures.registry import list_user_measures

    imported_predictors = study.tables["predictors"]["predictor"].unique().sort()
    return [*imported_predictors, *_list_built_in_predictors(), *list_user_measures(repo)]


@cache
def _list_built_in_predictors() -> list[str]:
    # Importing the measures takes seconds.
    from gardenpath.measures.registry import load_measure

    return [name for measure in MEASURE_NAMES for name in load_measure(measure).predictors]


def _validate_references(
    setting: str,
    references: Collection,
    valid_values: Iterable,
    description: str,
    hint: str = "",
    max_count: int = 12,
) -> None:
    """Raise ValueError unless all `references` are in `valid_values`, of which it lists `max_count`."""
    if not references:
        return
    if isinstance(valid_values, pl.Series):
        valid_values = valid_values.unique(maintain_order=True)
    unique_values = list(dict.fromkeys(valid_values))
    if invalid_references := [reference for reference in references if reference not in unique_values]:
        choices = ", ".join(map(str, unique_values[:max_count])) or "none"
        if len(unique_values) > max_count:
            choices += ", ..."
        raise ValueError(
            f"analysis.{setting}: the study has no {description} {invalid_references[0]!r}; "
            f"it has {choices}{hint}"
        )
