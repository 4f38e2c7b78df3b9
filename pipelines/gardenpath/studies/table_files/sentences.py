"""Reads the input file of `gardenpath score`."""

from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.table_files.decoding import read_text
from gardenpath.studies.table_files.formats import read_table
from gardenpath.studies.table_files.table import ROW_NUMBER, normalize_header

INPUT_COLUMNS = ("sentence", "context")


def read_sentences(path: Path) -> pl.DataFrame:
    """Read a table, or a .txt file with one sentence on each line.

    The result has the text columns `sentence`, any `context`, and all others under their original headers.
    """
    if path.suffix.lower() == ".txt":
        lines = list(filter(None, map(str.strip, read_text(path).split("\n"))))
        if not lines:
            raise GardenpathError(f"{path}: the file is empty")
        # Spreadsheets also save tab-separated tables with this suffix.
        if "sentence" not in map(normalize_header, lines[0].split("\t")):
            return pl.DataFrame({"sentence": lines})
    table = read_table(path, INPUT_COLUMNS.__contains__)
    if "sentence" not in table.headers:
        headers = ", ".join(table.headers.values())
        raise GardenpathError(f"{table.source}: no column is named sentence (found: {headers})")
    empty_rows = table.frame.filter(pl.col("sentence") == "")
    if not empty_rows.is_empty():
        raise GardenpathError(f"{table.source}, row {empty_rows[ROW_NUMBER][0]}: the sentence is empty")
    return table.frame.drop(ROW_NUMBER).rename(
        {key: header for key, header in table.headers.items() if key not in INPUT_COLUMNS}
    )
