"""Parses one table's text into typed columns, and validates its cells and its key."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.format import Column, TableFormat
from gardenpath.studies.table_files import ROW_NUMBER, normalize_header

BOOLEAN_VALUES = {"true": True, "1": True, "false": False, "0": False}
MAX_DISPLAYED_CHARACTERS = 80


@dataclass(frozen=True)
class TableFile:
    """A table's rows, with their row numbers in the file at `path`."""

    path: Path
    rows: pl.DataFrame

    def reject_rows(self, is_invalid: pl.Expr, message_template: str, /, **extra_columns: pl.Expr) -> None:
        """Raise an error for the first row that satisfies `is_invalid`, if there is one.

        `is_invalid` and the {placeholders} of `message_template` may use any column, and `extra_columns`.
        """
        invalid_rows = self.rows.lazy().with_columns(**extra_columns).filter(is_invalid)
        first_row = invalid_rows.sort(ROW_NUMBER).head(1).collect()
        if not first_row.is_empty():
            cells = first_row.row(0, named=True)
            reason = message_template.format_map({name: format_cell(value) for name, value in cells.items()})
            raise GardenpathError(f"{self.path}, row {cells[ROW_NUMBER]}: {reason}")

    def join_columns(self, other: pl.DataFrame, on: list[str]) -> TableFile:
        return TableFile(self.path, self.rows.join(other, on=on, how="left"))

    def filter_rows(self, predicate: pl.Expr) -> TableFile:
        return TableFile(self.path, self.rows.filter(predicate))


def parse_cells(path: Path, raw_rows: pl.DataFrame | None, table_format: TableFormat) -> TableFile:
    """Validate and cast `raw_rows`, which has the file's cells and row numbers, or is None without a file."""
    columns = table_format.columns
    if raw_rows is None or raw_rows.is_empty():
        schema = {name: column.dtype for name, column in columns.items()}
        return TableFile(path, pl.DataFrame(schema={ROW_NUMBER: pl.Int64, **schema}))
    cells = TableFile(path, _normalize_columns(path, raw_rows, columns))
    typed_rows = cells.rows.with_columns(_cast_column(name, column) for name, column in columns.items())
    for name, column in columns.items():
        _validate_column(cells, typed_rows[name], column)
    table = TableFile(path, typed_rows)
    # Distinct hashes imply distinct keys, and are much faster to count.
    if table_format.key and typed_rows.select(table_format.key).hash_rows().n_unique() < typed_rows.height:
        table.reject_rows(
            pl.col(ROW_NUMBER) != pl.col("_first_row"),
            f"the same {', '.join(table_format.key)} as row {{_first_row}}",
            _first_row=pl.col(ROW_NUMBER).min().over(table_format.key),
        )
    return table


def format_cell(value: object) -> str:
    """Format `value` for an error message, truncating long text."""
    if isinstance(value, str) and len(value) > MAX_DISPLAYED_CHARACTERS:
        value = value[:MAX_DISPLAYED_CHARACTERS] + "..."
    return repr(value)


def _normalize_columns(path: Path, raw_rows: pl.DataFrame, columns: dict[str, Column]) -> pl.DataFrame:
    """Select all of `columns`, matching headers in any case. Trim text, and make empty cells null."""
    names_by_key = {normalize_header(name): name for name in columns}
    headers: dict[str, str] = {}
    for header in raw_rows.drop(ROW_NUMBER).columns:
        # An unknown column is usually misspelt, or holds participants' personal data.
        if (name := names_by_key.get(normalize_header(header))) is None:
            raise GardenpathError(f"{path}: column {header!r} is not one of {', '.join(columns)}")
        if headers.setdefault(name, header) != header:
            raise GardenpathError(f"{path}: two columns are named {name}")
    expressions = []
    for name, column in columns.items():
        if name in headers and raw_rows.schema[headers[name]] == column.dtype and column.dtype.is_numeric():
            values = pl.col(headers[name])
        elif name in headers:
            values = pl.col(headers[name]).cast(pl.String).str.strip_chars().replace("", None)
        elif column.is_required:
            raise GardenpathError(f"{path}: the column {name} is missing")
        else:
            values = pl.lit(None, pl.String)
        expressions.append((values.fill_null(column.default) if column.default else values).alias(name))
    return raw_rows.select(ROW_NUMBER, *expressions)


def _cast_column(name: str, column: Column) -> pl.Expr:
    if column.dtype == pl.Boolean:
        lowercase_text = pl.col(name).str.to_lowercase()
        return lowercase_text.replace_strict(BOOLEAN_VALUES, default=None, return_dtype=pl.Boolean)
    return pl.col(name).cast(column.dtype, strict=False)


def _validate_column(cells: TableFile, values: pl.Series, column: Column) -> None:
    """Validate `values`, the typed column, which is null where a cell is empty or could not be cast."""
    name = values.name
    if column.is_required and cells.rows[name].has_nulls():
        cells.reject_rows(pl.col(name).is_null(), f"{name} is empty")
    if column.choices:
        is_valid = values.is_in(column.choices)
        expected = f"one of {_escape_braces(', '.join(map(repr, column.choices)))}"
    elif column.dtype == pl.Boolean:
        is_valid, expected = values.is_not_null(), "1, 0, true or false"
    elif column.dtype == pl.String:
        return
    else:
        is_valid, expected = values.is_finite(), "an integer" if column.dtype == pl.Int32 else "a number"
        if column.minimum is not None:
            is_valid &= values >= column.minimum
            expected += f" of at least {column.minimum}"
    if name == "participant":
        # The value is omitted, since it may be a recruitment id.
        reason = f"participant is not {expected}. A study must not store ids: `gardenpath add` renumbers them"
    else:
        reason = f"{name} is {{{name}}}, not {expected}"
    if (is_invalid := cells.rows[name].is_not_null() & ~is_valid.fill_null(False)).any():
        cells.reject_rows(pl.lit(is_invalid), reason)


def _escape_braces(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
