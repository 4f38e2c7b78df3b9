"""Stage 2: apply the user's SQL to each file's own columns. --where filters rows; --column adds columns."""

import re
import unicodedata
from pathlib import Path

import numpy as np
import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import is_missing
from gardenpath.importing.columns import create_missing_column_error, find_columns
from gardenpath.importing.options import ReshapingOptions
from gardenpath.importing.roles import ROLES, VALUE_ROLES, get_role, normalize_name
from gardenpath.importing.schema import FILE_INDEX
from gardenpath.importing.source_table import SourceTable
from gardenpath.store.relations import open_database

COLUMN_NAME = re.compile(r"[^\W\d][\w .]*")
CONSTANT = re.compile(r"[0-9]+|'[^']*'")


class _BindingError(Exception):
    """The expression refers to a column that the table lacks, or that has another type there."""


def reshape_tables(tables: list[SourceTable], options: ReshapingOptions) -> list[SourceTable]:
    """Apply each expression to every table that has its columns. Diagnostics go in the tables' reports."""
    variable_names = {normalize_name(name) for name in (*options.factors, *options.keep)}
    for role, expression in options.columns.items():
        if not get_role(role) and normalize_name(role) not in variable_names:
            raise GardenpathError(
                f"--column {role}={expression}: the role must be one of {', '.join(ROLES)}, "
                "or a name in --factor or --keep"
            )
    if options.where:
        tables = _filter_rows(tables, options.where)
    for role, expression in options.columns.items():
        tables = _compute_column(tables, role, expression)
    return tables


def _filter_rows(tables: list[SourceTable], condition: str) -> list[SourceTable]:
    filtered_tables = []
    for table, mask in zip(tables, _evaluate_in_tables(tables, "--where", condition, "BOOLEAN"), strict=True):
        if mask is not None:
            if not mask.any():
                raise GardenpathError(f"--where: no row of {table.name} satisfies {condition}")
            table.report.details.append(f"rows chosen by {condition}")
            rows = table.drop_rows(table.frame, ~pl.lit(mask.fill_null(False)), "rows by --where")
            table = table.replace_frame(rows)
        filtered_tables.append(table)
    return filtered_tables


def _compute_column(tables: list[SourceTable], role: str, expression: str) -> list[SourceTable]:
    """Add a column for `--column role=expression`, unless `expression` names existing columns."""
    is_header = any(
        find_columns(table, [expression]) or find_columns(table, expression.split("+")) for table in tables
    )
    # A column without a role is a factor or a variable, and has its new name as its header.
    header = expression if get_role(role) else role
    if header == expression and (is_header or (role, expression) == ("region", "critical")):
        return tables
    sql = f'"{expression}"' if COLUMN_NAME.fullmatch(expression) else expression
    columns = _evaluate_in_tables(tables, "--column", sql, "VARCHAR")
    # A constant, such as region=1, applies to human data, and not to the items that are imported with them.
    skips_items = CONSTANT.fullmatch(expression) and any(map(_has_human_data, tables))
    key = f"computed {role}" if header != role else "_".join(role.casefold().split())
    new_tables = []
    for table, column in zip(tables, columns, strict=True):
        if column is not None and (not skips_items or _has_human_data(table)):
            table.report.column_uses.setdefault(header, "")
            rows = table.frame.with_columns(column.fill_null("").str.strip_chars().alias(key))
            table = table.replace_frame(rows, **{key: header})
        new_tables.append(table)
    return new_tables


def _has_human_data(table: SourceTable) -> bool:
    return table.is_trial_log or any(get_role(key) in {"participant", *VALUE_ROLES} for key in table.headers)


def _evaluate_in_tables(
    tables: list[SourceTable], option: str, expression: str, sql_type: str
) -> list[pl.Series | None]:
    """Evaluate `expression` in each table, with None where it does not bind. It must bind in one."""
    results: list[pl.Series | None] = []
    for table in tables:
        try:
            results.append(_evaluate_sql(table, option, unicodedata.normalize("NFC", expression), sql_type))
        except _BindingError as error:
            results.append(None)
            message = f"{option} applies to no file. {table.name}: {error} {table.header_listing}"
    if any(values is not None for values in results):
        return results
    if COLUMN_NAME.fullmatch(name := expression.strip('"')):
        raise create_missing_column_error(tables, option, name)
    raise GardenpathError(message)


def _evaluate_sql(table: SourceTable, option: str, expression: str, sql_type: str) -> pl.Series:
    """Evaluate `expression` with numeric columns as numbers or, if it does not bind then, as text."""
    import duckdb

    text_columns = _select_referenced_columns(table, expression)
    row_index = pl.Series("_index", np.arange(table.frame.height))
    with open_database(enable_external_access=False) as db:
        for columns in (list(map(_infer_numbers, text_columns)), text_columns):
            relation = db.from_arrow(pl.DataFrame([row_index, *columns]).to_arrow())
            try:
                result = relation.select(
                    duckdb.ColumnExpression("_index"), duckdb.SQLExpression(expression).cast(sql_type)
                ).pl()
            except duckdb.BinderException as error:
                reason = str(error).splitlines()[0]
            except duckdb.Error as error:
                reason = str(error).splitlines()[0]
                raise GardenpathError(
                    f"{option} {expression}: {table.name}: {reason} {table.header_listing}"
                ) from None
            else:
                if result.shape != (table.frame.height, 2):
                    raise GardenpathError(f"{option} {expression}: it must return one value for each row")
                # A window function may change the order of the rows.
                return result.sort("_index").to_series(1)
    raise _BindingError(reason)


def _select_referenced_columns(table: SourceTable, expression: str) -> list[pl.Series]:
    """Return the columns that `expression` may refer to by header, key, role or alias, in that priority."""
    keys = {unicodedata.normalize("NFC", header.casefold()): key for key, header in table.headers.items()}
    aliases = [(key, key) for key in table.headers] + [(get_role(key) or key, key) for key in table.headers]
    for name, key in (*aliases, *table.properties.sql_aliases.items()):
        keys.setdefault(name, key)
    sql = expression.casefold()
    columns = [table.frame[key].str.normalize().alias(name) for name, key in keys.items() if name in sql]
    if "filename" in sql and "filename" not in keys:
        file_names = pl.Series("filename", [Path(file.name).stem for file in table.files])
        columns.append(file_names.gather(table.frame[FILE_INDEX]))
    return columns


def _infer_numbers(text: pl.Series) -> pl.Series:
    values = text.to_frame().select(pl.when(~is_missing(pl.first())).then(pl.first())).to_series()
    for numbers in (values.cast(dtype, strict=False) for dtype in (pl.Int64, pl.Float64)):
        if numbers.null_count() == values.null_count() < len(text):
            return numbers
    return text
