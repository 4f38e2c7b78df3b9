"""Participants' responses. One that can be scored is an answer, and one that can't may be a rating."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl

from gardenpath.importing.cells import get_flag, get_text, is_missing, strip_markup
from gardenpath.importing.columns import find_columns
from gardenpath.importing.normalization.questions import add_question_rows, normalize_yes_no
from gardenpath.importing.normalization.redaction import Redactor
from gardenpath.importing.normalization.scores import (
    ANSWER,
    ELEMENT,
    IS_ACCEPTED,
    IS_OTHER_TASK,
    IS_QUESTION,
    KEY,
    QUESTION_KEY,
    SCALE_POINT,
    SCORE,
    infer_scores,
)
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import (
    FILE_INDEX,
    IS_JUDGMENT,
    IS_SCALE,
    IS_TIMED,
    IS_UNTIMED,
    NOT_RECORDED,
    RESPONSE_ELEMENT,
    TRIAL_INDEX,
    UNSCORED_QUESTION,
)
from gardenpath.importing.sentence_text import normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER, normalize_header

TRIAL_COLUMNS = [ROW_NUMBER, FILE_INDEX, TRIAL_INDEX, "participant", "item", "condition"]
POSITIVE_LABELS = ("yes", "y", "true", "good", "acceptable", "grammatical")


def normalize_responses(
    builder: StudyBuilder,
    table: SourceTable,
    rows: pl.DataFrame,
    redactor: Redactor,
    answer_codes: Mapping[str, str],
) -> dict[str, pl.DataFrame]:
    """Return rows of `answers` and `ratings`, with TRIAL_COLUMNS. Add the questions that the study lacks."""
    frames, rating_frames = {}, []
    if "rating" in table.headers and not _is_rating_a_norm(rows):
        rating_frames.append(_select_explicit_ratings(table, rows, answer_codes))
    if table.headers.keys() & {"response", "answer", "correct"}:
        responses = _match_questions(builder, table, _select_responses(table, rows, redactor, answer_codes))
        frames["answers"], unscored_responses = _split_answers(builder, table, responses)
        rating_frames.append(_select_implicit_ratings(table, unscored_responses))
    if rating_frames:
        ratings = pl.concat(rating_frames)
        scales = {name: normalize_header(name) or "rating" for name in ratings[RESPONSE_ELEMENT].unique()}
        rating = ANSWER.str.extract(SCALE_POINT).str.replace(",", ".").cast(pl.Float64)
        frames["ratings"] = ratings.select(*TRIAL_COLUMNS, scale=ELEMENT.replace(scales), rating=rating)
    return frames


def _is_rating_a_norm(rows: pl.DataFrame) -> bool:
    """Detect a rating beside reading times that all participants share, and so describes the sentence."""
    counts = rows.group_by("item", "condition").agg(pl.col("rating", "participant").n_unique())
    return not rows[IS_UNTIMED].all() and (counts["rating"] == 1).all() and (counts["participant"] > 1).any()


def _select_explicit_ratings(
    table: SourceTable, rows: pl.DataFrame, answer_codes: Mapping[str, str]
) -> pl.DataFrame:
    table.mark_used("rating")
    rating = _decode_answers(table, strip_markup(pl.col("rating")), answer_codes)
    rows = rows.select(*TRIAL_COLUMNS, rating.alias("answer"), pl.lit("rating").alias(RESPONSE_ELEMENT))
    rows = _encode_binary_choices(table, rows.filter(~is_missing(ANSWER)))
    message = (
        "the rating is {answer}, not a number; specify what each label means, as in --answers bad=1,good=2"
    )
    table.reject_rows(rows, ~ANSWER.str.contains(SCALE_POINT), message)
    return _drop_duplicates(table, rows, ["answer"])


def _select_implicit_ratings(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Select the unscored `rows` that are judgments, or from a scale of numbers. Count the others."""
    is_judgment, is_point = pl.col(IS_JUDGMENT), ANSWER.str.contains(SCALE_POINT)
    rows = pl.concat([_encode_binary_choices(table, rows.filter(is_judgment)), rows.filter(~is_judgment)])
    rows = rows.sort(ROW_NUMBER, maintain_order=True)
    is_numeric_scale = pl.col(IS_SCALE) & (is_point.mean().over(ELEMENT) > 0.9)
    is_rating = (ELEMENT != "") & is_point & (is_numeric_scale | is_judgment)
    for (element,), group in rows.filter(~is_rating).group_by(ELEMENT, maintain_order=True):
        is_question = element in ("", UNSCORED_QUESTION)
        reason = (
            "responses that nothing scores" if is_question else f"responses to {element} that nothing scores"
        )
        if len(answers := group["answer"].unique(maintain_order=True)) < 9:
            reason += f", such as {', '.join(answers.head(3))}"
        advice = (
            "--answers CODE=ANSWER, --column correct=NAME, --column correct_answer=NAME, --column rating="
        )
        table.report.dropped_rows[f"{reason} (see {advice}{'NAME' if is_question else element})"] += (
            group.height
        )
    return rows.filter(is_rating).select(*TRIAL_COLUMNS, ANSWER, ELEMENT)


def _drop_duplicates(table: SourceTable, rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """Keep a trial's distinct responses. Count the others, unless each word's row repeats the response."""
    is_first = pl.struct(TRIAL_INDEX, *keys).is_first_distinct()
    if table.position_role:
        return rows.filter(is_first)
    return table.drop_rows(rows, ~is_first, "responses that repeat others exactly")


def _encode_binary_choices(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Convert a choice between two labels to a rating of 1 or 0, on a scale that is named after the first."""
    labels = sorted(
        rows["answer"].unique(), key=lambda label: (normalize_name(label) not in POSITIVE_LABELS, label)
    )
    if len(labels) != 2 or rows["answer"].str.contains(SCALE_POINT).any():
        return rows
    table.report.details.append(f"choices are ratings: 1 for {labels[0]}, and 0 for {labels[1]}")
    return rows.with_columns(
        ANSWER.replace(labels, ["1", "0"]), pl.lit(f"chose {labels[0]}").alias(RESPONSE_ELEMENT)
    )


def _decode_answers(
    table: SourceTable, text: pl.Expr, answer_codes: Mapping[str, str], allow_columns: bool = True
) -> pl.Expr:
    """Replace the codes in `text`. With `allow_columns`, an answer may name the column of its text."""
    decoded_text = text
    for code, answer in answer_codes.items():
        keys = set(find_columns(table, [answer])) - {"correct", "response", "answer"}
        replacement = pl.col(keys.pop()) if keys and allow_columns else pl.lit(answer)
        decoded_text = (
            pl.when(text.str.to_lowercase() == code.lower()).then(replacement).otherwise(decoded_text)
        )
    return decoded_text


def _select_responses(
    table: SourceTable, rows: pl.DataFrame, redactor: Redactor, answer_codes: Mapping[str, str]
) -> pl.DataFrame:
    """Return a row for each response, decoded and with any score that the file gives it."""
    response_role = "response" if "response" in table.headers else "answer"
    key_roles = ("correct_answer", "answer") if response_role == "response" else ("correct_answer",)
    response, correct = get_text(rows, response_role), get_text(rows, "correct")
    columns = {
        "answer": _decode_answers(table, response, answer_codes),
        "key": _decode_answers(table, get_text(rows, *key_roles), answer_codes),
        "correct": _decode_answers(table, correct, answer_codes, allow_columns=False),
        "question": get_text(rows, "question"),
        RESPONSE_ELEMENT: get_text(rows, RESPONSE_ELEMENT),
    }
    flags = {key: get_flag(rows, key) for key in (IS_SCALE, IS_JUDGMENT)}
    rows = rows.filter((response != "") | (correct != "")).select(
        *TRIAL_COLUMNS, IS_UNTIMED, **columns, **flags
    )
    rows = _drop_duplicates(table, rows, list(columns)).with_columns(
        pl.when(~is_missing(pl.col(key))).then(key).fill_null("") for key in ("key", "correct", "question")
    )
    # Beside reading times, NA is a trial without a question. In a table of answers it is an answer.
    is_unanswered = is_missing(ANSWER) & (ANSWER.str.to_lowercase() != "none") & IS_TIMED.any()
    is_unanswered |= ANSWER.str.to_lowercase().is_in(["space", "spacebar", "null"])
    answer = normalize_yes_no(redactor.redact_texts(rows["answer"]))
    rows = rows.with_columns(
        answer=pl.when(is_unanswered).then(pl.lit("")).otherwise(answer), key=normalize_yes_no(KEY)
    )
    rows = infer_scores(table, rows).filter((ANSWER != "") | SCORE.is_not_null())
    # If the file scores other answers to a question, one without a score timed out or was excluded.
    has_score = (pl.col("correct") != "").any()
    is_excluded = has_score.over(*QUESTION_KEY, ELEMENT) & ~has_score.over(TRIAL_INDEX, "question", ELEMENT)
    rows = table.drop_rows(rows, is_excluded, "responses that the file leaves unscored")
    # Several scored elements in a trial are several questions.
    has_several_elements = ELEMENT.filter(SCORE.is_not_null()).n_unique().over(TRIAL_INDEX, "question") > 1
    qualified_question = (pl.col("question") + " " + ELEMENT).str.strip_chars()
    question = pl.when(has_several_elements & ~IS_QUESTION).then(qualified_question).otherwise("question")
    if (rows["answer"] != "").any():
        table.mark_used(response_role, use="response")
    return rows.with_columns(question=question)


def _match_questions(builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Replace `question` with the study's wording, and `key` with the accepted answers, if there are any."""
    study_questions: dict[tuple[str, str], dict[str, tuple[str, str]]] = defaultdict(dict)
    for item, condition, question, answers in (
        builder.tables["questions"].select(*QUESTION_KEY, "answers").rows()
    ):
        study_questions[item, condition][_normalize_question(question)] = (question, answers)
    logged_questions = rows.group_by(QUESTION_KEY, maintain_order=True).agg(
        pl.col(ROW_NUMBER).first(),
        KEY.max(),
        correct_answers=ANSWER.filter(SCORE & (ANSWER != "")).unique(maintain_order=True),
        incorrect_answers=ANSWER.filter(~SCORE).unique(maintain_order=True),
        is_scored=SCORE.is_not_null().any(),
        is_question=((ELEMENT == "") | SCORE.is_not_null()).any(),
    )
    matches = []
    for row in logged_questions.iter_rows(named=True):
        candidates, text = (
            study_questions[row["item"], row["condition"]],
            _normalize_question(row["question"]),
        )
        if not text and len(candidates) > 1 and row["is_question"]:
            raise table.create_error(
                row[ROW_NUMBER],
                f"item {row['item']} has {len(candidates)} questions, and the row doesn't specify one; name "
                "its column with --column question=NAME",
            )
        # The logged text may be an entire screen, which has the question and the choices.
        partial_matches = [match for key, match in candidates.items() if key in text or not text]
        default = (
            partial_matches[0]
            if len(partial_matches) == 1
            else (row["question"] or NOT_RECORDED, _infer_key(row))
        )
        matches.append((row["item"], row["condition"], row["question"], *candidates.get(text, default)))
    lookup = pl.DataFrame(matches, dict.fromkeys([*QUESTION_KEY, "wording", "key"], pl.String), orient="row")
    rows = rows.drop("key").join(lookup, on=QUESTION_KEY, maintain_order="left")
    return rows.with_columns(question="wording", key=normalize_yes_no(KEY)).drop("wording")


def _split_answers(
    builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the responses that can be scored, and the others."""
    # A key press or a click is an answer only if its element sometimes gave the correct one.
    rows = rows.with_columns(_matches_keys=IS_ACCEPTED.any().over(ELEMENT) & ~IS_OTHER_TASK)
    matches_keys, is_code = (
        pl.col("_matches_keys"),
        (ANSWER.str.len_chars() == 1) | ANSWER.str.contains("^[0-9]+$"),
    )
    is_undecoded = (
        (ELEMENT == "") & (KEY != "") & SCORE.is_null() & ~matches_keys & is_code.all().over(ELEMENT)
    )
    message = "the response is {answer}, but the question's answer is {key}; specify what the codes mean"
    table.reject_rows(rows, is_undecoded, message + ", as in --answers F=Yes,J=No")
    is_answer = (KEY != "") & (
        SCORE.is_not_null() | ((KEY != NOT_RECORDED) & ((ELEMENT == "") | matches_keys))
    )
    # An undecoded key press is not stored beside its score, because it would look like an incorrect answer.
    answer = pl.when((ANSWER != "") & (matches_keys | ~is_code)).then(ANSWER)
    answers = rows.filter(is_answer).with_columns(answer=answer)
    questions = answers.join(builder.tables["questions"], on=QUESTION_KEY, how="anti", maintain_order="left")
    questions = questions.unique(QUESTION_KEY, keep="first", maintain_order=True)
    add_question_rows(
        builder,
        table,
        questions.select(ROW_NUMBER, "item", "condition", pl.lit("all"), "question", KEY).rows(),
    )
    if answers.height:
        table.mark_used("question", "correct_answer", "answer")
    return answers.select(*TRIAL_COLUMNS, "question", ANSWER, SCORE), rows.filter(~is_answer).drop(
        "_matches_keys"
    )


def _infer_key(question: dict[str, Any]) -> str:
    """Infer the accepted answers to a question that the study lacks from the scores of its answers."""
    if question["key"] or question["correct_answers"]:
        return question["key"] or "|".join(question["correct_answers"])
    if question["incorrect_answers"] in (["Yes"], ["No"]):
        return "No" if question["incorrect_answers"] == ["Yes"] else "Yes"
    return NOT_RECORDED if question["is_scored"] else ""


def _normalize_question(question: str) -> str:
    return normalize_name(normalize_text(question))
