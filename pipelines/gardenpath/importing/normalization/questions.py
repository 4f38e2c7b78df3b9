"""Comprehension questions and their correct answers."""

import re
from collections.abc import Mapping
from typing import Any

import polars as pl

from gardenpath.importing.cells import MISSING_VALUES
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER

YES_NO = {"yes": "Yes", "y": "Yes", "no": "No", "n": "No"}
QUESTION_SCHEMA = {ROW_NUMBER: pl.Int64} | dict.fromkeys(
    ["item", "condition", "question_type", "question", "answers"], pl.String
)
ANSWER_NAMES = ("correctanswer", "answer", "correct")
QUESTION_COLUMN = re.compile(rf"(question|questiontype|option|{'|'.join(ANSWER_NAMES)})\d*")


def add_questions(
    builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame, answer_codes: Mapping[str, str]
) -> None:
    """Add the questions in the columns `question` and `answer`, or `question 1` and `answer 1` and so on."""
    names = {key: normalize_name(key) for key in rows.columns if not key.startswith("_")}
    suffixes = [match[1] for name in names.values() if (match := re.fullmatch(r"question(\d*)", name))]
    answers_by_code = {code.casefold(): answer for code, answer in answer_codes.items()}
    questions = []
    for row in rows.iter_rows(named=True) if suffixes else ():
        cells = {name: row[key] or "" for key, name in names.items()}
        for suffix in suffixes:
            question = " ".join(cells[f"question{suffix}"].split())
            if question.casefold() in MISSING_VALUES:
                continue
            answer = next(filter(None, (cells.get(name + suffix) for name in ANSWER_NAMES)), "")
            # With the columns Option0 and Option1, the answer is an option's number.
            answer = cells.get(f"option{normalize_name(answer)}") or answers_by_code.get(
                answer.casefold(), answer
            )
            if answer:
                question_type = cells.get("questiontype") or "all"
                questions.append(
                    (row[ROW_NUMBER], row["item"], row["condition"], question_type, question, answer)
                )
            else:
                reason = "questions without a correct answer (see --column correct_answer=NAME)"
                table.report.dropped_rows[reason] += 1
    if questions:
        table.mark_used(
            *(key for key in table.headers if QUESTION_COLUMN.fullmatch(normalize_name(key))), use="questions"
        )
    add_question_rows(builder, table, questions)


def add_question_rows(builder: StudyBuilder, table: SourceTable, questions: list[tuple[Any, ...]]) -> None:
    """Add `questions`, which are rows of QUESTION_SCHEMA."""
    rows = pl.DataFrame(questions, schema=QUESTION_SCHEMA, orient="row")
    answers = pl.col("answers").str.replace_all(r"\s*[|\n][\s|]*", "|").str.strip_chars("| ")
    rows = rows.with_columns(answers=normalize_yes_no(answers))
    kind = pl.when(pl.col("answers").is_in(["Yes", "No"])).then(pl.lit("yes_no")).otherwise(pl.lit("span"))
    builder.add_rows("questions", table, rows.with_columns(kind=kind))


def expand_to_conditions(builder: StudyBuilder, table: SourceTable) -> pl.DataFrame:
    """Repeat each row of a table that has no conditions in every condition of its item."""
    table.mark_used("item")
    conditions = builder.sentences.select("item", "condition")
    rows = table.frame.join(conditions, on="item", how="left", maintain_order="left_right")
    table.reject_rows(rows, pl.col("condition").is_null(), "the study has no item {item}")
    return rows


def normalize_yes_no(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.strip_chars_end(".").replace_strict(YES_NO, default=text)
