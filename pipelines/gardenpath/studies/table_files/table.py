"""The table that every file format is read into, and the detection and normalization of its header."""

import functools
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from gardenpath.errors import GardenpathError

ROW_NUMBER = "_row"
MAX_COLUMNS = 2_000
HEADER_SEARCH_ROWS = 50

# Takes a normalized header.
type ColumnPredicate = Callable[[str], bool]


@dataclass(frozen=True)
class Table:
    """A table of text.

    Attributes:
        source: The file and any sheet, for error messages.
        frame: Trimmed cells ("" if empty) under normalized headers. ROW_NUMBER is the row in the file.
        headers: The original header of each column.
        other_sheets: The visible, non-empty sheets of the workbook that were not read.
        skipped: The number of rows that are not part of the table, by reason.
    """

    source: str
    frame: pl.DataFrame
    headers: dict[str, str]
    other_sheets: tuple[str, ...] = ()
    skipped_row_counts: dict[str, int] = field(default_factory=dict)


class HeaderMatch(NamedTuple):
    row_index: int
    expected_column_count: int


@functools.lru_cache(maxsize=10_000)
def normalize_header(header: str) -> str:
    """Convert `header` to snake case without punctuation: "Reading time (ms)" becomes reading_time_ms."""
    text = unicodedata.normalize("NFC", header.casefold())
    # Combining marks (category M) count as letters: they are the vowels of Hindi and Thai.
    characters = (character if unicodedata.category(character)[0] in "LMN" else " " for character in text)
    return "_".join("".join(characters).split())


def find_header(rows: Iterable[Sequence[str | None]], is_expected_column: ColumnPredicate) -> HeaderMatch:
    """Find the row with the most expected column names. A title has few of those, and fills few cells."""
    filled_rows = [[cell for cell in row if cell and cell.strip()] for row in rows]
    max_width = max(map(len, filled_rows))
    scores = []
    for cells in filled_rows:
        # A wide row of words matches some names, such as "set", by chance. Unlike a header, it is repetitive.
        is_repetitive = 4 * len(set(cells)) <= 3 * len(cells) - 80
        keys = set() if is_repetitive else set(map(normalize_header, cells))
        scores.append((sum(map(is_expected_column, keys)), 2 * len(cells) > max_width))
    row_index = scores.index(max(scores))
    return HeaderMatch(row_index, scores[row_index][0])


def build_text_table(
    source: str,
    body: pl.DataFrame,
    header: Sequence[str | None],
    first_row_number: int,
    is_expected_column: ColumnPredicate,
    other_sheets: tuple[str, ...] = (),
) -> Table:
    """Name the text columns of `body` after `header`, and drop empty rows and repeated headers.

    `first_row_number` is the row of the file at which `body` starts.
    """
    validate_column_count(body.width, source)
    body = body.select(pl.all().fill_null("").str.strip_chars())
    columns, headers = _assign_column_keys(source, body, header, is_expected_column)
    if columns:
        is_empty = pl.all_horizontal(pl.col(key) == "" for key in columns)
        # Concatenated files repeat their header.
        is_header = pl.all_horizontal(pl.col(key) == name for key, name in headers.items())
        filled_rows = pl.DataFrame(columns).with_row_index(ROW_NUMBER, first_row_number).filter(~is_empty)
        frame = filled_rows.filter(~is_header)
        if not frame.is_empty():
            skipped_row_counts = {
                "above the header": max(first_row_number - 2, 0),
                "that repeat the header": filled_rows.height - frame.height,
            }
            return Table(source, frame, headers, other_sheets, skipped_row_counts)
    raise GardenpathError(f"{source}: the table has no rows")


def validate_column_count(column_count: int, source: str) -> None:
    if column_count > MAX_COLUMNS:
        raise GardenpathError(f"{source}: has {column_count:,} columns and the limit is {MAX_COLUMNS:,}")


def _assign_column_keys(
    source: str, body: pl.DataFrame, header: Sequence[str | None], is_expected_column: ColumnPredicate
) -> tuple[dict[str, pl.Series], dict[str, str]]:
    """Return the columns of `body` and their original headers, both by a unique normalized header."""
    all_keys = [normalize_header(cell or "") for cell in header]
    columns: dict[str, pl.Series] = {}
    headers: dict[str, str] = {}
    for column_number, (cell, column) in enumerate(zip(header, body, strict=True), 1):
        name = (cell or "").strip()
        key = normalize_header(name)
        is_blank = not name and (column == "").all()
        is_copy = key in columns and is_expected_column(key) and column.equals(columns[key])
        if is_blank or is_copy:
            continue
        # Data Viewer has both IA_DWELL_TIME_% and IA_DWELL_TIME, and both Trial_Index_ and TRIAL_INDEX.
        if name.endswith(("%", "_")) and all_keys.count(key) > 1:
            name = key = f"{key}_{column_number}"
        if key in columns and is_expected_column(key):
            raise GardenpathError(f"{source}: two columns are named {name!r}; rename one")
        if not key or key in columns:
            key = f"{key or 'column'}_{column_number}"
        columns[key] = column
        headers[key] = name if name and name not in headers.values() else key
    return columns, headers
