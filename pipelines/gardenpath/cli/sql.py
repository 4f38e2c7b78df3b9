"""`gardenpath sql`."""

import shutil
import sys
import textwrap
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from gardenpath.cli.output import Output, write_output

TERMINAL_ROWS = 100


def sql(
    query: Annotated[
        str | None,
        typer.Argument(metavar="[QUERY]", help="A DuckDB query. With none, lists the main relations."),
    ] = None,
    database: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Open this database. It needs no repo.")
    ] = None,
    output: Output = None,
) -> None:
    """Run a read-only query. It prints a table on a terminal, and CSV when piped.

    \b
    Examples:
      gardenpath sql
      gardenpath sql "FROM replication" --output replication.xlsx
      gardenpath sql "FROM trials LIMIT 5" --database ~/Downloads/gardenpath.duckdb
    """
    from gardenpath.store.query import execute_query

    with execute_query(query, database=database) as result:
        is_terminal = sys.stdout.isatty() and not output
        if is_terminal and query is None:
            _print_relations(result.fetchall())
        elif is_terminal:
            result.show(max_rows=TERMINAL_ROWS, max_width=shutil.get_terminal_size().columns)
        else:
            import polars as pl

            # Through Arrow's C interface, which avoids importing PyArrow.
            write_output(pl.DataFrame(result), output)


def _print_relations(relations: list[tuple[str, str, str]]) -> None:
    width, indent = shutil.get_terminal_size().columns, 4 + max(len(name) for _, name, _ in relations)
    for topic, rows in groupby(relations, lambda row: row[0]):
        typer.secho(topic, bold=True)
        for _, name, description in rows:
            prefix = f"  {name}".ljust(indent)
            typer.echo(
                textwrap.fill(description, width, initial_indent=prefix, subsequent_indent=" " * indent)
            )
    typer.echo(
        '\n`gardenpath sql "DESCRIBE trials"` lists its columns, and "SHOW TABLES" lists every relation.'
    )
