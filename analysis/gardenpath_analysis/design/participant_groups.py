"""Detects the participant variables that are factors of the design, and so enter its default model."""

import re

import polars as pl

from gardenpath_analysis.database import Database, iterate_groups, run_query
from gardenpath_analysis.design.design import read_analysis_plan
from gardenpath_analysis.queries import load_query

# These are recorded to describe a sample, and seldom to be tested.
BACKGROUND_VARIABLE_PATTERN = re.compile(
    r"gender|sex|hand|handedness|browser|device|os|platform|consent|list|vision|education"
)
MAX_GROUP_LEVELS = 4
MIN_PARTICIPANTS_PER_LEVEL = 4
# With more candidates than this, the intended ones can't be identified, so none is used.
MAX_GROUP_VARIABLES = 2


def find_participant_groups(db: Database, study: str) -> list[str]:
    """Return the plan's `groups`, or else the variables that qualify as between-participant factors."""
    if (planned_groups := read_analysis_plan(db, study).groups) is not None:
        return planned_groups
    variables = run_query(db, load_query("design/categorical_participant_variables", study=study))
    if variables.is_empty():
        return []
    trials = run_query(db, load_query("design/included_trials", study=study))
    candidates = [
        key["variable"]
        for key, values in iterate_groups(variables, "variable")
        if not BACKGROUND_VARIABLE_PATTERN.fullmatch(key["variable"].lower())
        and _is_group_variable(trials.join(values, on="participant", how="left"))
    ]
    return candidates if len(candidates) <= MAX_GROUP_VARIABLES else []


def _is_group_variable(trials: pl.DataFrame) -> bool:
    """Return whether the column `value` splits the participants into a few groups with every condition."""
    levels = trials.group_by("value").agg(
        participant_count=pl.n_unique("participant"),
        condition_count=pl.n_unique("condition"),
        item_count=pl.n_unique("item"),
        sentence_count=pl.struct("item", "condition").n_unique(),
    )
    # All participants on a Latin-square list see an item in the same condition.
    is_counterbalancing_list = (levels["sentence_count"] == levels["item_count"]).all() and (
        trials.n_unique(["item", "condition"]) > trials.n_unique("item")
    )
    return (
        2 <= levels.height <= MAX_GROUP_LEVELS
        and not levels["value"].has_nulls()
        and (levels["participant_count"] >= MIN_PARTICIPANTS_PER_LEVEL).all()
        and (levels["condition_count"] == trials.n_unique("condition")).all()
        and not is_counterbalancing_list
    )
