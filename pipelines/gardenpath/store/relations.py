"""Connections to DuckDB, quoting, and inserts."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb

if TYPE_CHECKING:
    import polars as pl


def open_database(path: str | Path = ":memory:", **config: Any) -> duckdb.DuckDBPyConnection:
    """Connect to `path` with the settings `config`, and with automatic downloads of extensions off."""
    return duckdb.connect(path, config={"autoinstall_known_extensions": False, **config})


def insert_rows(db: duckdb.DuckDBPyConnection, table: str, rows: pl.DataFrame) -> None:
    """Append `rows` to `table` by column name. Columns that `rows` lacks are NULL."""
    if not rows.is_empty():
        db.register("new_rows", rows.to_arrow())
        db.execute(f"INSERT INTO {quote_name(table)} BY NAME FROM new_rows")
        db.unregister("new_rows")


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
