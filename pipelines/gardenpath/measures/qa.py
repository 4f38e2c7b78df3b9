"""Extractive question answering: the most probable span of the sentence, expanded to word boundaries."""

import re
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl
from pydantic import PositiveInt

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import Measure, MeasureSettings
from gardenpath.measures.selection import select_questions
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.models.loading import Model

FIRST_VERSION_HASH = "fdbf7d1f80b4682addb3"


class Settings(MeasureSettings):
    max_answer_tokens: PositiveInt = 15


def select_span_questions(relations: Tables, sentences: pl.DataFrame, _: Settings) -> Tables:
    questions = select_questions(relations, sentences, "span")
    return {"questions": questions.select("question_id", "sentence", "question")}


def run_measure(job: Job, settings: Settings) -> None:
    bound_step = partial(answer_questions, max_tokens=settings.max_answer_tokens)
    word_count = pl.concat_str("sentence", "question").str.count_matches(" ") + 5
    job.publish_results(job.run_model("answers", job.inputs["questions"], bound_step, word_count))


@step(version=1, storage_key=StorageKey("answer_questions", {"max_tokens": "max_tokens"}, FIRST_VERSION_HASH))
def answer_questions(model: Model, rows: pl.DataFrame, max_tokens: int) -> Tables:
    from gardenpath.models.encoding import compute_span_logits

    span_logits = compute_span_logits(model, rows["question"].to_list(), rows["sentence"].to_list())
    answers = []
    for key, sentence, logits in zip(rows["key"], rows["sentence"], span_logits, strict=True):
        # There is no null answer: every question has an answer in its sentence.
        probabilities = np.outer(_compute_softmax(logits.start), _compute_softmax(logits.end))
        probabilities = np.tril(np.triu(probabilities), max_tokens - 1)
        first, last = np.unravel_index(probabilities.argmax(), probabilities.shape)
        start, end = expand_span_to_words(sentence, logits.offsets[first][0], logits.offsets[last][1])
        answers.append((key, sentence[start:end], start, float(probabilities[first, last])))
    return {
        "model_answers": pl.DataFrame(answers, ["key", "answer", "answer_start", "probability"], orient="row")
    }


def expand_span_to_words(sentence: str, start: int, end: int) -> tuple[int, int]:
    """Expand the character span to cover each partial word, except its leading and trailing punctuation."""
    from gardenpath.models.alignment import find_core_span

    overlapping_words = [
        word
        for word in re.finditer(r"\S+", sentence)
        if word.end() > start and word.start() <= max(start, end - 1)
    ]
    if not overlapping_words:
        return expand_span_to_words(sentence, start + 1, start + 2)
    first, last = overlapping_words[0], overlapping_words[-1]
    return (
        max(first.start(), min(start, first.start() + find_core_span(first[0])[0])),
        min(last.end(), max(end, last.start() + find_core_span(last[0])[1])),
    )


def _compute_softmax(logits: np.ndarray) -> np.ndarray:
    return np.exp(logits - np.logaddexp.reduce(logits))


MEASURE = Measure(
    heads=("qa",),
    settings=Settings,
    select=select_span_questions,
    run=run_measure,
    steps=[answer_questions],
    first_version_hash=FIRST_VERSION_HASH,
)
