"""The score of each response. A response row has `question`, `answer`, `key` and the file's `correct`."""

import polars as pl

from gardenpath.importing.cells import parse_boolean
from gardenpath.importing.normalization.questions import normalize_yes_no
from gardenpath.importing.schema import IS_TIMED, RESPONSE_ELEMENT, TRIAL_INDEX, UNSCORED_QUESTION
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER

QUESTION_KEY = ["item", "condition", "question"]
# A point on a scale may include its meaning, as in "7 (very good)".
SCALE_POINT = r"^(-?[0-9]+(?:[.,][0-9]+)?)(?:$|\s*[(:=-]\s*\D)"
# The choices of an input element often have names such as answer_correct and answer_wrong.
CORRECT_CHOICE = r"(?i)^(\w+_)?correct(_?(answer|choice|option))?$"
INCORRECT_CHOICE = r"(?i)^(\w+_)?(wrong|incorrect)\w*$"

ANSWER, KEY, SCORE, ELEMENT = (
    pl.col("answer"),
    pl.col("key"),
    pl.col("recorded_correct"),
    pl.col(RESPONSE_ELEMENT),
)
IS_QUESTION = ELEMENT.is_in(["", UNSCORED_QUESTION])
# If a trial has a question that was answered in words, its other choices belong to another task.
IS_OTHER_TASK = ~IS_QUESTION & (IS_QUESTION & ~ANSWER.str.contains(SCALE_POINT)).any().over(TRIAL_INDEX)
IS_ACCEPTED = KEY.str.to_lowercase().str.split("|").list.contains(ANSWER.str.to_lowercase())


def infer_scores(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Add `recorded_correct`. `correct` may contain scores, answer keys, accuracies or word scores."""
    correct, score = pl.col("correct"), parse_boolean(pl.col("correct"))
    no_score = pl.lit(None, pl.Boolean)
    filled_rows = rows.filter(correct != "")
    unparsed_rows = filled_rows.filter(score.is_null())
    if filled_rows.height and (unparsed_rows.height or not table.is_trial_log):
        if _has_answer_keys(filled_rows):
            rows, score = (
                rows.with_columns(key=KEY.replace("", None).fill_null(normalize_yes_no(correct))),
                no_score,
            )
        elif unparsed_rows["correct"].str.contains(r"^[0-9]*[.,][0-9]*[1-9]|%$").any():
            return rows.with_columns(recorded_correct=no_score)
        elif _has_word_scores(filled_rows):
            header = table.headers["correct"]
            table.report.details.append(
                f"{header} changes from word to word; for a maze, pass --measure maze"
            )
            return rows.with_columns(recorded_correct=no_score)
        elif unparsed_rows.height:
            header = table.headers["correct"]
            if filled_rows.select(score.drop_nulls().n_unique()).item() < 2:
                raise table.create_error(
                    unparsed_rows[ROW_NUMBER][0],
                    f"{header} contains {_format_codes(filled_rows)}; specify what each means, as in "
                    "--answers A=correct,B=wrong,C=",
                )
            reason = f"responses whose {header} is {_format_codes(unparsed_rows)} (see --answers)"
            rows = table.drop_rows(rows, (correct != "") & score.is_null(), reason)
    if filled_rows.height:
        table.mark_used("correct")
    is_incorrect_choice = ANSWER.str.contains(INCORRECT_CHOICE)
    has_scored_choices = (ANSWER.str.contains(CORRECT_CHOICE) | is_incorrect_choice).all().over(ELEMENT) & (
        ELEMENT != ""
    )
    # The file's key may be in the file's codes, unlike the items' answers, so it is applied here.
    has_coded_key = (
        ~IS_OTHER_TASK & (KEY.str.len_chars() == 1) & (ANSWER != "") & IS_ACCEPTED.any().over(ELEMENT)
    )
    return rows.with_columns(
        recorded_correct=pl.coalesce(
            score,
            pl.when(has_scored_choices).then(~is_incorrect_choice),
            pl.when(has_coded_key).then(IS_ACCEPTED),
        ),
        answer=pl.when(has_scored_choices).then(pl.lit("")).otherwise(ANSWER),
    )


def _has_answer_keys(rows: pl.DataFrame) -> bool:
    """Return whether `correct` is constant within each question, and has values like those of the answers."""
    counts = rows.group_by(QUESTION_KEY).agg(
        pl.col("correct", "answer").str.to_lowercase().n_unique(), pl.len()
    )
    codes = set(rows.select(normalize_yes_no(pl.col("correct")).str.to_lowercase()).to_series())
    is_all_true = rows.select(parse_boolean(pl.col("correct")).fill_null(False).all()).item()
    resembles_answers = codes <= set(rows["answer"].str.to_lowercase())
    resembles_answers |= codes == {"yes", "no"} and (counts["len"] > 2).all()
    return (
        resembles_answers
        and (counts["correct"] == 1).all()
        and not (is_all_true and (counts["answer"] == 1).all())
    )


def _has_word_scores(rows: pl.DataFrame) -> bool:
    score_count = pl.col("correct").str.to_lowercase().n_unique().over(TRIAL_INDEX, "question")
    return rows.filter(IS_TIMED).select(score_count.max()).item() not in (None, 1)


def _format_codes(rows: pl.DataFrame) -> str:
    return ", ".join(rows["correct"].unique(maintain_order=True).head(6))
