"""Expands the starter study's items and corpus into the study format's tables."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from gardenpath.measures import MEASURE_NAMES
from gardenpath.studies.public.conversion import AMBIGUITY_LEVELS, build_condition_name
from gardenpath.text import remove_region_marks, split_words

DIRECTORY = Path(__file__).parent
SETTINGS = {
    "title": "Starter study (model-written)",
    "licence": "MIT",
    "note": "A demonstration. A language model wrote the sentences and questions, and labelled the small "
    "role corpus. No person has normed them, and the study has no human data.",
    "measures": list(MEASURE_NAMES),
    "factors": {"construction": ["NP/Z", "NP/S", "MV/RR"], "ambiguity": AMBIGUITY_LEVELS},
    "contrast": "ambiguity",
}
CONTROL_ONLY_PATTERN = re.compile(r"\{(.*?)\}")
CRITICAL_MARK = "*"
SPAN_QUESTIONS = ("critical_subject", "other_noun")
YES_NO_ANSWERS = {"misreading": "No", "simple": "Yes"}
# An opening bracket with its role, a closing bracket, or a word.
CORPUS_TOKEN_PATTERN = re.compile(r"\[[AG]|\]|[^\s\]]+")
PREPOSITIONS = {
    *("about", "after", "along", "at", "before", "by", "during", "for", "from", "in"),
    *("into", "near", "of", "on", "onto", "over", "than", "to", "under"),
}

type Row = dict[str, Any]


def build_tables() -> dict[str, pl.DataFrame]:
    rows = defaultdict(list)
    items = yaml.safe_load((DIRECTORY / "items.yaml").read_text(encoding="utf-8"))
    for item, constructions in items.items():
        for construction, template in constructions.items():
            for ambiguity in AMBIGUITY_LEVELS:
                cell = {"item": item, "construction": construction, "ambiguity": ambiguity}
                for table, row in _generate_sentence_rows(template, ambiguity):
                    rows[table].append(cell | row)
    frames = {
        table: pl.DataFrame(table_rows).with_columns(
            condition=build_condition_name("construction", "ambiguity")
        )
        for table, table_rows in rows.items()
    }
    return {
        "sentences": frames["sentences"],
        "questions": frames["questions"].drop("construction", "ambiguity"),
        "entities": frames["entities"].drop("construction", "ambiguity"),
        "corpus": pl.DataFrame(_generate_corpus_rows((DIRECTORY / "corpus.txt").read_text(encoding="utf-8"))),
    }


def _generate_sentence_rows(template: Row, ambiguity: str) -> Iterator[tuple[str, Row]]:
    """Yield (table name, row) for one entry of items.yaml at one level of `ambiguity`."""

    def expand_template(text: str) -> str:
        return CONTROL_ONLY_PATTERN.sub(r"\1" if ambiguity == "unambiguous" else "", text)

    before, after = expand_template(template["sentence"]).split(CRITICAL_MARK)
    yield "sentences", {"sentence": before + after, "critical_word": len(split_words(before)) + 1}
    for entity, noun in zip(("first", "second"), template["entities"], strict=True):
        yield "entities", {"entity": entity, "word_index": split_words(before + after).index(noun) + 1}
    for question_type in SPAN_QUESTIONS:
        question, *phrases = (remove_region_marks(expand_template(text)) for text in template[question_type])
        answers = "|".join(answer for phrase in phrases for answer in (phrase, phrase.partition(" ")[2]))
        yield "questions", _build_question(question_type, question, answers, "span")
    for question_type, answer in YES_NO_ANSWERS.items():
        yield "questions", _build_question(question_type, template[question_type], answer, "yes_no")


def _build_question(question_type: str, question: str, answers: str, kind: str) -> Row:
    return {"question_type": question_type, "question": question, "answers": answers, "kind": kind}


def _generate_corpus_rows(text: str) -> Iterator[Row]:
    _header, *documents = text.strip().split("\n\n")
    for document, lines in enumerate(documents, start=1):
        for sentence_number, line in enumerate(lines.split("\n"), start=1):
            for index, (word, bracket) in enumerate(_parse_bracketed_words(line), start=1):
                yield {
                    "document": document,
                    "corpus_sentence": sentence_number,
                    "word_index": index,
                    "word": word,
                    "agent": bracket == "[A",
                    "goal": bracket == "[G",
                    "is_preposition": word.lower() in PREPOSITIONS,
                }


def _parse_bracketed_words(line: str) -> Iterator[tuple[str, str]]:
    """Yield each word of `line` with the last bracket before it."""
    bracket = "]"
    for token in CORPUS_TOKEN_PATTERN.findall(line):
        if token.startswith(("[", "]")):
            bracket = token
        else:
            yield token, bracket
