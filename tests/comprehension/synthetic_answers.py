"""Inserts a synthetic 2 x 2 study directly into the tables. Every answer in these tests is simulated."""

from itertools import product

import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath_analysis.database import AnalysisParams

PARAMS = AnalysisParams(bootstrap_samples=1000)
STUDY = "synthetic"
FACTORS = {"structure": ["garden_path", "local_coherence"], "ambiguity": ["ambiguous", "unambiguous"]}
CONDITIONS = dict(zip(["GP-A", "GP-U", "LC-A", "LC-U"], product(*FACTORS.values()), strict=True))
SENTENCE = "The cook sent the figs thanked the grocer."
CORRECT_ANSWER = "The cook"
INCORRECT_ANSWER = "the grocer."
IS_AMBIGUOUS = pl.col("ambiguity") == "ambiguous"


def insert_study(db, item_count, study=STUDY, question_kind="span"):
    """Insert a study and return its questions. Each sentence has one question, with the same id."""
    questions = pl.DataFrame(
        [
            (str(item), condition, *levels)
            for item in range(item_count)
            for condition, levels in CONDITIONS.items()
        ],
        ["item", "condition", *FACTORS],
        orient="row",
    ).with_columns(sentence_id=pl.row_index() + 1, question_id=pl.row_index() + 1)
    insert_with_constants(
        db,
        "sentences",
        questions.select("sentence_id", "item", "condition"),
        study=study,
        kind="experimental",
        construction="all",
        cell="all",
        sentence=SENTENCE,
        marked_sentence=SENTENCE,
        word_count=8,
    )
    sentence_levels = questions.unpivot(
        list(FACTORS), index="sentence_id", variable_name="factor", value_name="level"
    )
    insert_rows(db, "sentence_factors", sentence_levels)
    for factor, levels in FACTORS.items():
        level_rows = pl.DataFrame({"level": levels, "level_order": [1, 2]})
        insert_with_constants(db, "factor_levels", level_rows, study=study, factor=factor)
    insert_with_constants(
        db,
        "questions",
        questions.select("question_id", "sentence_id", published_condition="condition"),
        question_type="agent_matrix",
        kind=question_kind,
        question="Who thanked?",
        answers=[CORRECT_ANSWER if question_kind == "span" else "No"],
    )
    return questions


def create_answers(questions, is_correct, *extra_columns):
    """Return an answer to each of `questions`. `is_correct` is a boolean, a series or an expression."""
    answer = pl.when(is_correct).then(pl.lit(CORRECT_ANSWER)).otherwise(pl.lit(INCORRECT_ANSWER))
    return questions.select("question_id", *extra_columns, answer=answer)


def insert_model_answers(db, answers, model="synthetic/reader", entry="reader"):
    insert_with_constants(
        db, "model_answers", answers, entry=entry, model=model, revision="main", answer_start=0, probability=1
    )


def insert_with_constants(db, table, rows, **constants):
    """Insert `rows` into `table`, with a constant column for each of `constants`."""
    insert_rows(db, table, rows.with_columns(**{name: pl.lit(value) for name, value in constants.items()}))


def fetch_tuples(db, sql):
    return db.sql(sql).fetchall()
