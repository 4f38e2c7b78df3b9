"""The --output option that several commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import polars as pl


def _validate_output_path(path: Path | None) -> Path | None:
    # Fail before the work, which may take hours.
    if path and (path.suffix.lower() not in (".csv", ".parquet", ".xlsx") or not path.parent.is_dir()):
        raise typer.BadParameter("give a .csv, .parquet or .xlsx file in a directory that exists")
    return path


Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write a .csv, .parquet or .xlsx file.",
        callback=_validate_output_path,
    ),
]


def write_output(frame: pl.DataFrame, output: Path | None) -> None:
    from gardenpath.store.export import export_table, write_csv

    if output:
        export_table(frame, output)
    else:
        write_csv(frame, sys.stdout.buffer)
