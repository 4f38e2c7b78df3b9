"""Correlates each model's accuracy with the participants' accuracy, over questions."""

import numpy as np
import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, Record, iterate_groups, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.bootstrap import (
    compute_percentile_interval,
    compute_weighted_correlation,
    sample_cluster_weights,
)

KEY_COLUMNS = ("study", "question_kind", "responder", "construction", "comparison")


def store_item_agreement(db: Database, params: AnalysisParams) -> None:
    accuracies = run_query(db, load_query("comprehension/question_accuracies"))
    results = [
        key | _compute_agreement(questions, params)
        for key, questions in iterate_groups(accuracies, *KEY_COLUMNS)
    ]
    insert_rows(db, "qa_item_agreement", pl.DataFrame(results, infer_schema_length=None).fill_nan(None))


def _compute_agreement(questions: pl.DataFrame, params: AnalysisParams) -> Record:
    """Return Pearson's r over `questions`, its bootstrap interval over items, and the noise ceiling."""
    model_accuracy = questions["model_p_correct"].to_numpy()
    human_accuracy = questions["human_accuracy"].to_numpy()
    item_count = questions["item"].n_unique()
    pearson_r = compute_weighted_correlation(model_accuracy, human_accuracy, np.ones(questions.height))
    weights = sample_cluster_weights(questions["item"], params.bootstrap_samples, params.seed)
    draws = compute_weighted_correlation(model_accuracy, human_accuracy, weights)
    ci_low, ci_high = compute_percentile_interval(draws, item_count)
    return {
        "n_questions": questions.height,
        "n_items": item_count,
        "pearson_r": float(pearson_r),
        "ci_low": ci_low,
        "ci_high": ci_high,
        "noise_ceiling": _compute_noise_ceiling(human_accuracy, questions["noise_variance"].to_numpy()),
    }


def _compute_noise_ceiling(accuracy: np.ndarray, noise_variance: np.ndarray) -> float:
    """Return the square root of the proportion of `accuracy`'s variance that is not binomial noise."""
    true_variance = accuracy.var() - noise_variance.mean()
    return float(np.sqrt(true_variance / accuracy.var())) if true_variance > 0 else np.nan


ANALYSIS = Analysis(
    name="item_agreement",
    reads=["qa_question_accuracy"],
    writes=["qa_item_agreement"],
    run=store_item_agreement,
)
