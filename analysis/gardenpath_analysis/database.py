"""Queries and inserts for the analyses."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

from gardenpath.params import AnalysisSettings
from gardenpath.store.relations import insert_rows

Database = duckdb.DuckDBPyConnection
Record = dict[str, Any]


class AnalysisParams(AnalysisSettings):
    """The `analysis` section of params.yaml, as an analysis's run(db, params) receives it."""

    _fit_cache_directory: Path | None = None

    @property
    def fit_cache_directory(self) -> Path | None:
        """The cache of fitted mixed models. It is not a field, so it cannot collide with a setting."""
        return self._fit_cache_directory

    def with_fit_cache(self, directory: Path) -> AnalysisParams:
        self._fit_cache_directory = directory
        return self


def run_query(db: Database, sql: str, *values: object) -> pl.DataFrame:
    """Run a query on the database that is being built.

    Args:
        db: The connection that a plugin's functions receive.
        sql: A DuckDB query.
        *values: A value for each `?` in `sql`.

    Returns:
        The rows.

    Example:
        gardenpath.run_query(db, "FROM sentences WHERE study = ?", "pilot")
    """
    return db.sql(sql, params=list(values) or None).pl()


def iterate_groups(rows: pl.DataFrame, *keys: str) -> Iterator[tuple[Record, pl.DataFrame]]:
    """Split a frame into groups, in order of first appearance.

    Args:
        rows: The frame to split.
        *keys: The columns whose values define a group.

    Returns:
        For each group, a dictionary of its key values, and its rows.

    Example:
        counts = {key["study"]: len(group) for key, group in gardenpath.iterate_groups(rows, "study")}
    """
    for values, group in rows.group_by(keys, maintain_order=True):
        yield dict(zip(keys, values, strict=True)), group


def store_rows(db: Database, table: str, results: Sequence[Record] | pl.DataFrame) -> None:
    """Append `results` to `table`, without the columns that it lacks. A predictor_id adds its names."""
    rows = pl.DataFrame(results, infer_schema_length=None).fill_nan(None)
    if rows.is_empty():
        return
    if "predictor_id" in rows.columns:
        rows = rows.join(run_query(db, "FROM predictors"), on="predictor_id", maintain_order="left")
    insert_rows(db, table, rows.select(name for name in db.table(table).columns if name in rows.columns))
