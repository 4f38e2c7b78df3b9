"""Writes a table as CSV, Parquet or xlsx, so that a spreadsheet evaluates no text as a formula."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import IO

import polars as pl

from gardenpath.atomic import replace_atomically
from gardenpath.errors import GardenpathError

XLSX_MAX_ROWS = 1_048_575  # Excluding the header.
XLSX_MAX_COLUMNS = 16_384
XLSX_MAX_CHARACTERS = 32_767
CSV_BATCH_ROWS = 100_000
FORMULA_PREFIX_PATTERN = r"^\s*[=+\-@]"
# A signed number or a bare operator is not a formula, so it needs no escaping.
NON_FORMULA_PATTERN = r"^([+\-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+\-]?[0-9]+)?|-+|[=+@])$"


def export_table(frame: pl.DataFrame, path: Path) -> None:
    """Write `frame` to `path` atomically, in the format that the suffix of `path` specifies."""
    writers: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
        ".csv": write_csv,
        ".parquet": pl.DataFrame.write_parquet,
        ".xlsx": _write_xlsx,
    }
    if (write_table := writers.get(path.suffix.lower())) is None:
        raise GardenpathError(f"{path}: the output file name must end in .csv, .parquet or .xlsx")
    try:
        with replace_atomically(path) as temporary_path, temporary_path.open("wb") as stream:
            write_table(frame, stream)
    except OSError as error:
        raise GardenpathError(f"{path}: can't be written ({error.strerror or error})") from None


def write_csv(frame: pl.DataFrame, stream: IO[bytes]) -> None:
    """Write CSV, with an apostrophe before any text that a spreadsheet would evaluate, such as =1+1."""
    flat_frame = _flatten_frame(frame)
    header = pl.DataFrame([flat_frame.columns], orient="row")
    # Python writes to `stream`, not Polars, so that a closed pipe raises BrokenPipeError.
    for rows in (header, *flat_frame.iter_slices(CSV_BATCH_ROWS)):
        escaped_rows = pl.DataFrame([_escape_formulas(column) for column in rows])
        stream.write(escaped_rows.write_csv(include_header=False).encode())


def _escape_formulas(column: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column
    is_formula = column.str.contains(FORMULA_PREFIX_PATTERN) & ~column.str.contains(NON_FORMULA_PATTERN)
    return ("'" + column).zip_with(is_formula.fill_null(False), column).alias(column.name)


def _flatten_frame(frame: pl.DataFrame) -> pl.DataFrame:
    """Convert every column to numbers, booleans or text: nested values to JSON, and bytes to hexadecimal."""
    return pl.DataFrame([_flatten_column(column).alias(column.name) for column in frame])


def _flatten_column(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        json_objects = column.alias("v").to_frame().to_struct().struct.json_encode()
        return json_objects.str.strip_prefix('{"v":').str.strip_suffix("}").replace("null", None)
    if column.dtype == pl.Binary:
        return column.bin.encode("hex")
    if column.dtype.is_temporal():
        return column.dt.to_string()
    if column.dtype.is_numeric() or column.dtype == pl.Boolean:
        return column
    return column.cast(pl.String)


def _write_xlsx(frame: pl.DataFrame, stream: IO[bytes]) -> None:
    import xlsxwriter

    advice = "write .csv or .parquet instead"
    if frame.height > XLSX_MAX_ROWS or frame.width > XLSX_MAX_COLUMNS:
        raise GardenpathError(
            f"the result has {frame.height:,} rows and {frame.width:,} columns, and an xlsx sheet holds "
            f"{XLSX_MAX_ROWS:,} and {XLSX_MAX_COLUMNS:,}; {advice}"
        )
    flat_frame = _flatten_frame(frame)
    for column in flat_frame:
        if column.dtype == pl.String and (column.str.len_chars() > XLSX_MAX_CHARACTERS).any():
            raise GardenpathError(
                f"a value of {column.name} is too long for an xlsx cell, "
                f"which holds {XLSX_MAX_CHARACTERS:,} characters; {advice}"
            )
    with xlsxwriter.Workbook(stream, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column_index, name in enumerate(flat_frame.columns):
            sheet.write_string(0, column_index, name)
        for row_index, row in enumerate(flat_frame.iter_rows(), 1):
            for column_index, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(row_index, column_index, value)
                elif isinstance(value, str) or (value is not None and not _is_xlsx_number(value)):
                    # The generic `write` would turn some strings into formulas and links.
                    sheet.write_string(row_index, column_index, str(value))
                elif value is not None:
                    sheet.write_number(row_index, column_index, value)


def _is_xlsx_number(number: float) -> bool:
    """Return whether a cell can store `number`. Cells hold finite doubles, to 15 significant digits."""
    return abs(number) < 10**15 if isinstance(number, int) else math.isfinite(number)
