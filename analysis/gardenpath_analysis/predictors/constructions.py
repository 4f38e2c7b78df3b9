"""Tests whether a predictor's effect differs between two constructions, such as NP/Z and NP/S."""

import gc
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import polars as pl
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import (
    AnalysisParams,
    Database,
    Record,
    iterate_groups,
    run_query,
    store_rows,
)
from gardenpath_analysis.predictors import construction_section
from gardenpath_analysis.predictors.reading_time_findings import list_construction_questions
from gardenpath_analysis.queries import load_query

RUN_COLUMNS = ("study", "predictor_id", "predictor", "region_aggregate", "is_chosen")
# Holm's correction is applied over the tests that agree in these columns.
TEST_FAMILY_COLUMNS = ("study", "predictor", "region_aggregate", "construction", "other_construction")


def store_construction_tests(db: Database, params: AnalysisParams) -> None:
    tests = list(_iterate_tests(run_query(db, load_query("predictors/construction_effects"))))
    if not tests:
        return
    for _, family in iterate_groups(pl.DataFrame(tests), *TEST_FAMILY_COLUMNS):
        corrected = family.with_columns(
            n_tests=pl.len(),
            holm_p_value=adjust_holm(family["p_value"]),
            two_sample_holm_p_value=adjust_holm(family["two_sample_p_value"]),
        )
        store_rows(db, "construction_tests", corrected)


def adjust_holm(p_values: pl.Series) -> np.ndarray:
    # multipletests calls gc.collect(), which takes 0.1 s unless the existing objects are frozen.
    gc.freeze()
    try:
        return multipletests(p_values.to_numpy(), method="holm")[1]
    finally:
        gc.unfreeze()


def _iterate_tests(effects: pl.DataFrame) -> Iterator[Record]:
    """Yield a test for each run and each pair of constructions in `effects`."""
    for run_key, run_effects in iterate_groups(effects, *RUN_COLUMNS):
        # Descending order makes the standard test NP/Z minus NP/S.
        groups = iterate_groups(run_effects.sort("construction", "item", descending=True), "construction")
        for (first_key, first), (second_key, second) in combinations(groups, 2):
            if test := _compare_effects(first, second):
                yield run_key | first_key | {"other_construction": second_key["construction"]} | test


def _compare_effects(first: pl.DataFrame, second: pl.DataFrame) -> Record | None:
    """Test `first` minus `second`. Return None if either has one item, or if the effects are constant."""
    x, y = first["effect"].to_numpy(), second["effect"].to_numpy()
    is_paired = first["item"].equals(second["item"])
    effect_range = np.ptp(x - y) if is_paired else np.ptp(x) + np.ptp(y)
    if min(len(x), len(y)) < 2 or effect_range < 1e-9:
        return None
    samples = CompareMeans.from_data(x, y)
    if is_paired:
        differences = DescrStatsW(x - y)
        t, p_value, df = differences.ttest_mean()
        ci_low, ci_high = differences.tconfint_mean()
    else:
        t, p_value, df = samples.ttest_ind(usevar="unequal")
        ci_low, ci_high = samples.tconfint_diff(usevar="unequal")
    two_sample_t, two_sample_p_value, _ = samples.ttest_ind()
    return {
        "n_items": len({*first["item"], *second["item"]}),
        "effect": x.mean(),
        "other_effect": y.mean(),
        "test": "paired" if is_paired else "Welch",
        "t": t,
        "df": df,
        "p_value": p_value,
        "ci_low": ci_low,
        "ci_high": ci_high,
        "two_sample_t": two_sample_t,
        "two_sample_p_value": two_sample_p_value,
    }


ANALYSIS = Analysis(
    name="constructions",
    reads=["predictor_effects_by_aggregate", "predictors"],
    writes=["construction_tests"],
    run=store_construction_tests,
    findings=list_construction_questions,
    section=construction_section.build_section,
)
