"""The critical word or region, which the user marks in a column, with an option, or with *asterisks*."""

import re
from typing import Any, NamedTuple

import polars as pl

from gardenpath.importing.cells import MISSING_VALUES
from gardenpath.importing.options import ItemOptions
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import HAS_WORD_TAGS, REGION_LABELS
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.text import REGION_MARK, split_regions, split_words

# A single asterisk, as before an ungrammatical sentence, is not a mark.
ASTERISK_SPAN = re.compile(r"(?<![\w*])\*{1,2}([^\s*](?:[^*]*[^\s*])?)\*{1,2}(?![\w*])")
CRITICAL_LABELS = ("crit", "critical", "criticalregion", "criticalword", "disamb", "disambiguation")
ZERO_BASED_COLUMN = "disambposition0idx"

type Row = dict[str, Any]


class Mark(NamedTuple):
    """The position of the critical word, or else of the critical region."""

    word: int | None = None
    region: int | None = None


def resolve_critical_marks(table: SourceTable, frame: pl.DataFrame, options: ItemOptions) -> pl.DataFrame:
    """Remove the sentences' asterisks, and set `critical_word` and `critical_region` to positions from 1."""
    rows = frame.to_dicts()
    spans = [_remove_asterisks(table, row) for row in rows]
    # The table has one unit, so that a one-word region is still a region.
    marked_spans = [(row["sentence"], span) for row, span in zip(rows, spans, strict=True) if span]
    is_by_region = any(len(span) > 1 for _, span in marked_spans) or all(
        _find_region(*pair) for pair in marked_spans
    )
    marks = []
    for row, span in zip(rows, spans, strict=True):
        try:
            mark = _parse_explicit_mark(row, options)
            if span and not any(mark):
                mark = _convert_span(row, span, is_by_region)
            elif span and mark not in (Mark(word=span[0]), Mark(region=_find_region(row["sentence"], span))):
                raise ValueError("the asterisks mark a different position than the critical column or option")
        except ValueError as error:
            raise table.create_error(row[ROW_NUMBER], str(error)) from None
        marks.append(mark)
    if options.critical_region is None and all(row.get(HAS_WORD_TAGS) for row in rows):
        marks = _convert_to_word_marks(rows, marks)
    item_marks = [(row, mark) for row, mark in zip(rows, marks, strict=True) if row["kind"] == "experimental"]
    unmarked_rows = [row for row, mark in item_marks if not any(mark)]
    if 0 < len(unmarked_rows) < len(item_marks):
        message = "no critical word or region is marked, though other rows have one"
        raise table.create_error(unmarked_rows[0][ROW_NUMBER], message)
    return frame.with_columns(
        sentence=pl.Series([row["sentence"] for row in rows]),
        critical_word=pl.Series([mark.word for mark in marks], dtype=pl.Int32),
        critical_region=pl.Series([mark.region for mark in marks], dtype=pl.Int32),
    )


def _convert_to_word_marks(rows: list[Row], marks: list[Mark]) -> list[Mark]:
    """Convert region marks to word marks, if the critical region of every sentence is a single word."""
    word_marks = []
    for row, (word, region) in zip(rows, marks, strict=True):
        regions = split_regions(row["sentence"])[:region]
        if region and len(regions[-1]) > 1:
            return marks
        word_marks.append(Mark(word=sum(map(len, regions)) if region else word))
    return word_marks


def _remove_asterisks(table: SourceTable, row: Row) -> range | None:
    """Remove the asterisks from `row`, and return the positions of the words that they enclosed."""
    matches = list(ASTERISK_SPAN.finditer(row["sentence"]))
    if not matches:
        return None
    if len(matches) > 1:
        message = f"{len(matches)} spans are marked with asterisks; mark only the critical one"
        raise table.create_error(row[ROW_NUMBER], message)
    prefix, text = row["sentence"][: matches[0].start()], matches[0][1]
    row["sentence"] = prefix + text + row["sentence"][matches[0].end() :]
    return range(len(split_words(prefix + text[0])), len(split_words(prefix + text)) + 1)


def _find_region(sentence: str, span: range) -> int | None:
    """Return the number of the region that consists of exactly the words at `span`."""
    start = 1
    for number, words in enumerate(split_regions(sentence), 1):
        if REGION_MARK in sentence and range(start, start + len(words)) == span:
            return number
        start += len(words)
    return None


def _convert_span(row: Row, span: range, is_by_region: bool) -> Mark:
    """Convert `span` to a mark. If that is a region and `row` has no regions, split its sentence in three."""
    if not is_by_region:
        return Mark(word=span[0])
    if REGION_MARK not in row["sentence"]:
        words = row["sentence"].split()
        regions = (words[: span[0] - 1], words[span[0] - 1 : span[-1]], words[span[-1] :])
        row["sentence"] = REGION_MARK.join(map(" ".join, regions)).rstrip(REGION_MARK)
        return Mark(region=2)
    if region := _find_region(row["sentence"], span):
        return Mark(region=region)
    raise ValueError("the asterisks must enclose exactly one region, or one word in every sentence")


def _parse_explicit_mark(row: Row, options: ItemOptions) -> Mark:
    """Return the mark from the row's columns, or else from `options`, or else from its region names."""
    word, region = _format_mark(row.get("critical_word")), _format_mark(row.get("critical_region"))
    index = next((text for key, text in row.items() if normalize_name(key) == ZERO_BASED_COLUMN), None)
    if not (word or region) and index and index.isdecimal():
        word = str(int(index) + 1)
    if not (word or region) and row["kind"] == "experimental":
        word, region = _format_mark(options.critical_word), _format_mark(options.critical_region)
    labels = [normalize_name(label) for label in (row.get(REGION_LABELS) or "").split(REGION_MARK)]
    if not (word or region) and row["kind"] == "experimental":
        region = next((label for label in labels if label in CRITICAL_LABELS), "")
    if (label := normalize_name(region)) and label in labels and not region.lstrip("-").isdecimal():
        if labels.count(label) > 1:
            raise ValueError(f"several regions are named {region!r}; specify the critical one by number")
        region = str(labels.index(label) + 1)
    # If both are specified, the word is the more precise.
    if word:
        return Mark(word=_resolve_position(word, split_words(row["sentence"]), "word"))
    if region:
        return Mark(
            region=_resolve_position(region, list(map(" ".join, split_regions(row["sentence"]))), "region")
        )
    return Mark()


def _format_mark(value: object) -> str:
    return "" if value is None or str(value).casefold() in MISSING_VALUES else str(value)


def _resolve_position(mark: str, texts: list[str], unit: str) -> int:
    """Return the position in `texts` of `mark`: a number from 1, a number from -1 at the end, or a text."""
    if match := re.fullmatch(r"(-?[0-9]{1,9})(?:[.,]0+)?", mark):
        position = int(match[1]) + (len(texts) + 1 if mark.startswith("-") else 0)
        if not 1 <= position <= len(texts):
            message = f"the critical {unit} is {mark}, but the sentence has {unit}s 1 to {len(texts)}"
            if len(texts) == 1:
                message += "; if a character other than | marks regions, pass --region-mark"
            raise ValueError(message)
        if not texts[position - 1]:
            raise ValueError(f"the critical {unit} is {mark}, which is empty")
        return position
    name = normalize_name(mark)
    positions = [position for position, text in enumerate(texts, 1) if text and normalize_name(text) == name]
    if len(positions) != 1:
        raise ValueError(
            f"the critical {unit} {mark!r} occurs {len(positions)} times in the sentence; specify its number"
        )
    return positions[0]
