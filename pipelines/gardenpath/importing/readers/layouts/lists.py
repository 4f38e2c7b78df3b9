"""Tables with a row for each trial, and its times as a list in one cell."""

import ast
import json

import polars as pl

from gardenpath.importing.readers.reader import NUMBER
from gardenpath.importing.schema import IS_ENUMERATED, IS_TIMED, IS_UNTIMED, WORD_SCORE
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER

# A single comma may be a decimal separator, and a comma before three digits a thousands separator.
NUMBER_LIST = rf"^\[.*\]$|^{NUMBER}(\s*[|;]\s*{NUMBER})+$|^{NUMBER}(, ?{NUMBER}){{2,}}$"
# Maps a role that may list a value for each time to the column of those values. Only a maze scores words.
PARALLEL_LISTS = {"word": "word", "correct": WORD_SCORE}


def unnest_times(table: SourceTable) -> SourceTable:
    """Return a row for each time, with its word and its score if the row lists equally many."""
    rows, value = table.frame, pl.col("value")
    is_list = value.str.contains(NUMBER_LIST)
    times = pl.when(is_list).then(value.str.strip_chars("[] ").str.extract_all(r"[^\s,;|]+"))
    if (rows.select(times.list.len().max()).item() or 0) < 2:
        return table.replace_frame(rows.with_columns(value.str.strip_chars("[] ")))
    table.report.details.append(f"{table.headers['value']} lists each trial's times")
    rows = rows.with_columns((~is_list).alias(IS_UNTIMED), value=times)
    list_columns = {}
    for role in (role for role in PARALLEL_LISTS if role in table.headers):
        parsed_cells = {cell: _parse_list(cell) for cell in rows[role].unique()}
        lists = pl.Series([parsed_cells[cell] for cell in rows[role]], dtype=pl.List(pl.String))
        if (lists.list.len() == rows["value"].list.len()).any():
            is_mismatch = IS_TIMED & pl.lit(lists).list.len().ne_missing(value.list.len())
            table.reject_rows(rows, is_mismatch, f"the lists of times and of {role} values differ in length")
            list_columns[PARALLEL_LISTS[role]] = pl.when(IS_TIMED).then(pl.lit(lists))
    rows = rows.drop("word", "word_index", strict=False).with_columns(**list_columns)
    rows = rows.explode("value", *list_columns, empty_as_null=True, keep_nulls=True)
    position = pl.when(IS_TIMED).then(pl.int_range(1, pl.len() + 1).over(ROW_NUMBER).cast(pl.String))
    rows = rows.with_columns(
        pl.col("value", *list_columns).fill_null(""),
        pl.lit(True).alias(IS_ENUMERATED),
        region=position.fill_null(""),
    )
    if WORD_SCORE not in list_columns:
        return table.replace_frame(rows, region="region")
    table.report.details.append(f"{table.headers['correct']} scores each word, so the task is a maze")
    rows = rows.with_columns(
        measure=pl.lit("maze"), correct=pl.when(IS_UNTIMED).then("correct").fill_null("")
    )
    return table.replace_frame(rows, region="region", measure="measure")


def _parse_list(cell: str) -> list[str] | None:
    """Parse a list in JavaScript or Python syntax."""
    for parse in (json.loads, ast.literal_eval) if cell.startswith("[") else ():
        try:
            return list(map(str, parse(cell)))
        except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
            continue
    return None
