"""Scores every distinct answer of the participants and the models."""

import re
from typing import NamedTuple

import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.comprehension.scoring_rules import AnswerKey, extract_content_words
from gardenpath_analysis.database import AnalysisParams, Database, Record, run_query
from gardenpath_analysis.queries import load_query

ENTITY_QUESTION_PATTERN = re.compile(r"\s*who(m|se)?\b", re.IGNORECASE)


class AnswerScore(NamedTuple):
    """A row of `answer_scores`."""

    question_id: int
    answer: str
    strict_correct: bool
    lenient_correct: bool
    error_type: str | None = None


def store_answer_scores(db: Database, params: AnalysisParams) -> None:
    all_questions = run_query(db, load_query("comprehension/distinct_responses"))
    scores = []
    for rows in all_questions.partition_by("sentence_id"):
        sentence_questions = rows.to_dicts()
        for question in sentence_questions:
            key = _build_answer_key(question, sentence_questions)
            scores += [_score_answer(answer, question, key) for answer in question["responses"] or []]
    score_rows = pl.DataFrame(scores, AnswerScore._fields, orient="row", infer_schema_length=None)
    insert_rows(db, "answer_scores", score_rows)


def _build_answer_key(question: Record, sentence_questions: list[Record]) -> AnswerKey:
    """Build the key of `question`. The other `sentence_questions` supply answers that classify its errors."""
    entities: list[str] = []
    phrases: list[str] = []
    for other_question in sentence_questions:
        if other_question is question or other_question["kind"] != "span":
            continue
        if ENTITY_QUESTION_PATTERN.match(other_question["question"]):
            entities += other_question["answers"]
        else:
            phrases += other_question["answers"]
    return AnswerKey(question["sentence"], question["question"], question["answers"], entities, phrases)


def _score_answer(answer: str, question: Record, key: AnswerKey) -> AnswerScore:
    question_id = question["question_id"]
    if question["kind"] == "yes_no":
        is_correct = extract_content_words(answer) == extract_content_words(key.accepted_answers[0])
        return AnswerScore(question_id, answer, is_correct, is_correct)
    error_type = key.classify_error(answer)
    return AnswerScore(question_id, answer, key.is_strict_match(answer), error_type is None, error_type)


ANALYSIS = Analysis(
    name="answer_scores",
    reads=["qa_results_by_source", "human_answers", "questions", "sentences"],
    writes=["answer_scores"],
    run=store_answer_scores,
)
