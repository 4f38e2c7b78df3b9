"""The findings on which predictors predict item difficulty, and what proportion of an effect they explain."""

import polars as pl

from gardenpath_analysis.database import Database, Record, iterate_groups, run_query
from gardenpath_analysis.predictors.leaderboard_section import select_main_measure
from gardenpath_analysis.report.findings import (
    FEATURED_PREDICTORS_JOIN,
    MAX_NAMES_PER_SENTENCE,
    Claims,
    Question,
)
from gardenpath_analysis.report.phrases import format_count, format_estimate, format_predictor
from gardenpath_analysis.report.studies import format_study_name
from gardenpath_analysis.report.tables import format_number, join_words

SCORES_CLAUSE = f"predictor_leaderboard JOIN {FEATURED_PREDICTORS_JOIN} WHERE isfinite(held_out_r)"
PROPORTIONS_CLAUSE = (
    f"leaderboard_by_construction JOIN {FEATURED_PREDICTORS_JOIN} WHERE share_low IS NOT NULL"
)
CONSTRUCTION_BASELINE_QUERY = """
    SELECT held_out_r FROM predictor_leaderboard
    WHERE study = ? AND measure = ? AND predictor = 'construction_only' AND held_out_r_low > 0
"""


def list_leaderboard_questions(db: Database) -> list[Question]:
    return [ITEM_DIFFICULTY, PROPORTION_EXPLAINED]


def _describe_item_difficulty(db: Database, study: str) -> Claims:
    """Name the predictors whose held-out r has an interval above 0.

    The claim does not rank them, since that takes the tests in `predictor_comparisons`.
    """
    measure, study_name = select_main_measure(db, study), format_study_name(db, study)
    sql = f"FROM {SCORES_CLAUSE} AND study = ? AND measure = ? ORDER BY rank, label"
    scores = run_query(db, sql, study, measure)
    if scores.is_empty():
        return
    significant = scores.filter(pl.col("held_out_r_low") > 0).head(MAX_NAMES_PER_SENTENCE).to_dicts()
    if significant:
        best = significant[0]
        verb = "tells" if len(significant) == 1 else "tell"
        predictor_names = join_words([_format_predictor_with_direction(row) for row in significant])
        claim = f"In {study_name}, {predictor_names} {verb} how hard each item is."
        estimates = join_words([_format_held_out_r(row) for row in significant])
    else:
        best = scores.row(0, named=True)
        claim = f"In {study_name}, no predictor clearly tells how hard each item is."
        estimates = f"at most {_format_held_out_r(best)}"
    baseline = run_query(db, CONSTRUCTION_BASELINE_QUERY, study, measure)
    if not baseline.is_empty():
        baseline_r = baseline["held_out_r"][0]
        estimates += f", against {format_number(baseline_r, 2)} for the construction alone"
        if best["held_out_r"] <= baseline_r:
            claim = (
                f"In {study_name}, no predictor tells how hard an item is better than its construction does."
            )
    figures = f"Over {best['n_effects']} item effects, the held-out r is {estimates}."
    gain_lower_bounds = scores["r2_gain_low"].drop_nulls()
    if gain_lower_bounds.len() > 1:
        count = format_count(int((gain_lower_bounds > 0).sum()), gain_lower_bounds.len())
        figures += f" {count.capitalize()} other predictors clearly add to construction and surprisal."
    yield claim, figures


def _format_held_out_r(row: Record) -> str:
    return f"{format_estimate(row, 'held_out_r', interval='held_out_r')} for {format_predictor(row)}"


def _format_predictor_with_direction(row: Record) -> str:
    return format_predictor(row) + (" (lower for harder items)" if (row["pearson_r"] or 0) < 0 else "")


def _describe_proportion_explained(db: Database, study: str) -> Claims:
    """Report the proportion of the human effect that one predictor explains: surprisal, if it has one."""
    order = "featured_predictors.predictor <> 'surprisal', label, cell"
    sql = f"FROM {PROPORTIONS_CLAUSE} AND study = ? AND measure = ? ORDER BY {order}"
    proportions = run_query(db, sql, study, select_main_measure(db, study))
    if proportions.is_empty():
        return
    percentages = proportions.with_columns(pl.selectors.starts_with("share_") * 100)
    predictor, cells = next(iterate_groups(percentages, "predictor", "model_name"))
    estimates = [
        format_estimate(row, "share_explained", "%", "share")
        + ("" if row["cell"] == "all" else f" for {row['cell']}")
        for row in cells.to_dicts()
    ]
    underestimated_count = cells.filter(pl.col("share_high") < 100).height
    certainty = "clearly" if underestimated_count else "not clearly"
    extent = ""
    if underestimated_count and cells.height > 1:
        extent = f", in {format_count(underestimated_count, cells.height)} constructions"
    yield (
        f"In {format_study_name(db, study)}, people's effect is {certainty} "
        f"larger than {format_predictor(predictor)} predicts{extent}.",
        f"With its milliseconds taken from other text, "
        f"the share that it explains is {join_words(estimates)}.",
    )


ITEM_DIFFICULTY = Question("leaderboard", SCORES_CLAUSE, _describe_item_difficulty, "leaderboard-{study}")
PROPORTION_EXPLAINED = Question(
    "leaderboard", PROPORTIONS_CLAUSE, _describe_proportion_explained, "shares-{study}"
)
