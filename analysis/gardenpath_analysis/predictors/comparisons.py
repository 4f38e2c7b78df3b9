"""Compares each pair of predictors by a paired t-test of their held-out fits, over items."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import polars as pl
from statsmodels.stats.weightstats import DescrStatsW

from gardenpath_analysis.database import Database, Record, run_query, store_rows
from gardenpath_analysis.predictors.constructions import adjust_holm
from gardenpath_analysis.queries import load_query

# The relations that `store_comparisons` queries, for the `reads` of its callers.
COMPARISON_RELATIONS = ("predictors", "predictor_preferences")


def store_comparisons(db: Database, key: Record, held_out_fits: Mapping[int, pl.DataFrame]) -> None:
    """Append a test for each pair of predictors to `predictor_comparisons`.

    Args:
        key: The `study`, `measure` and `target` of the rows.
        held_out_fits: A frame for each predictor_id, with `item`, `fit` (higher is better), and any further
            columns that identify the observation.
    """
    predictors = run_query(db, load_query("predictors/compared_predictors"))
    labels = {
        predictor_id: label for predictor_id, label in predictors.rows() if predictor_id in held_out_fits
    }
    tests = [
        key
        | {"predictor_id": predictor_id, "other_predictor_id": other_id, "other_label": labels[other_id]}
        | test
        for other_id, predictor_id in combinations(labels, 2)
        if (test := _compare_fits(held_out_fits[predictor_id], held_out_fits[other_id]))
    ]
    if tests:
        rows = pl.DataFrame(tests)
        store_rows(db, "predictor_comparisons", rows.with_columns(holm_p_value=adjust_holm(rows["p_value"])))


def _compare_fits(first: pl.DataFrame, second: pl.DataFrame) -> Record | None:
    """Test `first` minus `second`. Return None if their observations differ or the difference is constant."""
    if not first.drop("fit").equals(second.drop("fit")):
        return None
    item_means = (
        first.with_columns(pl.col("fit") - second["fit"]).group_by("item", maintain_order=True).mean()
    )
    differences = item_means["fit"].to_numpy()
    if not np.ptp(differences) > 1e-12:
        return None
    sample = DescrStatsW(differences)
    ci_low, ci_high = sample.tconfint_mean()
    t, p_value, df = sample.ttest_mean()
    return {
        "n_items": len(differences),
        "difference": sample.mean,
        "std_error": sample.std_mean,
        "ci_low": ci_low,
        "ci_high": ci_high,
        "t": t,
        "p_value": p_value,
        "df": df,
    }
