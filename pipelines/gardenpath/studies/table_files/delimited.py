"""Parses delimited text, detecting its separator and its header row."""

import contextlib
import csv
import io
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.table_files.table import (
    HEADER_SEARCH_ROWS,
    ColumnPredicate,
    Table,
    build_text_table,
    find_header,
    validate_column_count,
)

# The first separator wins a tie, so a one-column file keeps the commas in its sentences.
SEPARATORS = "\t,;| "
SAMPLE_CHARACTERS = 1_000_000
QUOTED_HEADER_PATTERN = re.compile(r'("[^"\n]*" ){2,}"')


@dataclass(frozen=True)
class Layout:
    """The first rows of a file, as parsed with one separator."""

    separator: str
    header_index: int
    expected_column_count: int
    column_count: int
    sample_rows: list[list[str]]  # The non-empty rows below the header.

    @property
    def score(self) -> tuple[int, int]:
        return self.expected_column_count, self.column_count


def parse_table(text: str, source: str, is_expected_column: ColumnPredicate) -> Table:
    """Parse `text` with the separator that gives the most expected columns. Errors start with `source`."""
    layout = _detect_layout(text, is_expected_column)
    if layout is None:
        raise GardenpathError(f"{source}: no table was found in the file")
    validate_column_count(layout.column_count, source)
    text = _strip_trailing_spaces(text, layout.separator)
    first_column_index = 1 if _has_row_names(text, layout) else 0
    width = first_column_index + layout.column_count
    grid = _parse_regular_grid(text, layout.separator, width)
    if grid is None:
        grid = _parse_irregular_grid(text, layout.separator, width, layout.header_index, source)
    header = grid.row(layout.header_index)[: layout.column_count]
    body = grid.slice(layout.header_index + 1).select(grid.columns[first_column_index:])
    return build_text_table(source, body, header, layout.header_index + 2, is_expected_column)


def _detect_layout(text: str, is_expected_column: ColumnPredicate) -> Layout | None:
    best_layout = None
    for separator in SEPARATORS:
        layout = _sample_layout(text, separator, is_expected_column)
        if layout is None or (separator == " " and not _is_space_separated(text, layout, best_layout)):
            continue
        if best_layout is None or layout.score > best_layout.score:
            best_layout = layout
    return best_layout


def _sample_layout(text: str, separator: str, is_expected_column: ColumnPredicate) -> Layout | None:
    sample = _strip_trailing_spaces(text[:SAMPLE_CHARACTERS], separator)
    rows: list[list[str]] = []
    # `extend` retains the rows that precede an error.
    with contextlib.suppress(csv.Error):
        rows.extend(itertools.islice(_parse_records(sample, separator), HEADER_SEARCH_ROWS))
    if not rows:
        return None
    header_index, expected_column_count = find_header(rows, is_expected_column)
    sample_rows = [row for row in rows[header_index + 1 :] if row]
    return Layout(separator, header_index, expected_column_count, len(rows[header_index]), sample_rows)


def _is_space_separated(text: str, layout: Layout, alternative: Layout | None) -> bool:
    """Return whether `layout` is a plausible table, since spaces also occur within headers and sentences."""
    if alternative and alternative.expected_column_count > 1:
        return False
    has_header = layout.expected_column_count > 2 or QUOTED_HEADER_PATTERN.match(text) is not None
    return has_header and len(set(map(len, layout.sample_rows))) <= 1


def _has_row_names(text: str, layout: Layout) -> bool:
    """Detect the output of R's write.table, whose first column has row names and no header."""
    is_r_style = text.lstrip().startswith('"') or layout.separator in "\t "
    row_names = {
        row[0]
        for row in layout.sample_rows
        if len(row) == layout.column_count + 1 and row[-1] and row[0].isdecimal()
    }
    return is_r_style and len(row_names) == len(layout.sample_rows) > 0


def _strip_trailing_spaces(text: str, separator: str) -> str:
    """Remove the whitespace at the end of each line, if it would otherwise delimit empty cells."""
    return re.sub(r"(?<![ \t])[ \t]+$", "", text, flags=re.MULTILINE) if separator == " " else text


def _parse_records(text: str, separator: str, is_strict: bool = False) -> Iterable[list[str]]:
    # R escapes a quotation mark with a backslash.
    escape = "\\" if separator == " " else None
    return csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=is_strict, escapechar=escape
    )


def _parse_regular_grid(text: str, separator: str, width: int) -> pl.DataFrame | None:
    """Parse `text` with Polars, the fast path. Return None if it has padding or a row wider than `width`."""
    text = text if text.endswith("\n") else text + "\n"
    cell_pattern = f'(?:"(?:[^"]|"")*"|[^"{separator}\n]*)'
    has_valid_quoting = (
        '"' not in text or pl.Series([text]).str.contains(f"^(?:{cell_pattern}[{separator}\n])*$").item()
    )
    has_padding = separator == " " and ("  " in text or "\n " in text or text.startswith(" "))
    # Tab-separated text is often written without quoting, so its other quotation marks are literal.
    if has_padding or not (has_valid_quoting or separator == "\t"):
        return None
    schema = _create_grid_schema(width)
    # Below an artificial header, a leading empty row is counted like any other.
    content = (separator.join(schema) + "\n" + text).encode()
    try:
        return pl.read_csv(
            content, separator=separator, schema=schema, quote_char='"' if has_valid_quoting else None
        )
    except pl.exceptions.PolarsError:
        return None


def _parse_irregular_grid(
    text: str, separator: str, width: int, header_index: int, source: str
) -> pl.DataFrame:
    """Parse `text` with the csv module, and pad or truncate each row to `width` cells."""
    rows: list[list[str]] = []
    # A space between a closing quotation mark and the separator is padding.
    text = re.sub(f'" +(?=[{separator}\n])', '"', text)
    try:
        rows.extend(_parse_records(text, separator, is_strict=True))
    except csv.Error as error:
        reason = f"a quotation mark is unbalanced, or a cell is too long ({error})"
        raise GardenpathError(f"{source}, row {len(rows) + 1}: {reason}") from None
    for row_number, row in enumerate(rows[header_index:], header_index + 1):
        if any(cell.strip() for cell in row[width:]):
            reason = (
                f"{len(row)} cells under {width} column names; quote any cell that contains {separator!r}"
            )
            raise GardenpathError(f"{source}, row {row_number}: {reason}")
    padded_rows = [row[:width] + [""] * (width - len(row)) for row in rows]
    return pl.DataFrame(padded_rows, schema=_create_grid_schema(width), orient="row")


def _create_grid_schema(width: int) -> dict[str, type[pl.String]]:
    return {str(index): pl.String for index in range(width)}
