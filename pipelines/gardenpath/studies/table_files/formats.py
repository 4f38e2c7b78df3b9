"""Selects the reader for a table file by its suffix."""

from pathlib import Path

from gardenpath.studies.table_files.data_frames import read_parquet_table, read_r_table
from gardenpath.studies.table_files.decoding import read_bytes, read_text, validate_readable
from gardenpath.studies.table_files.delimited import parse_table
from gardenpath.studies.table_files.table import ColumnPredicate, Table
from gardenpath.studies.table_files.workbooks import read_workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
R_SUFFIXES = (".rds", ".rda", ".rdata")
# The first four bytes of a ZIP archive and of an OLE compound file.
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def is_text_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    # Data Viewer and other programs write tab-separated text with the suffix .xls.
    if suffix == ".xls":
        return read_bytes(path, 4) not in WORKBOOK_SIGNATURES
    return suffix not in (*WORKBOOK_SUFFIXES, *R_SUFFIXES, ".parquet")


def read_table(
    path: Path, is_expected_column: ColumnPredicate = lambda key: False, sheet: str | None = None
) -> Table:
    """Read the table in `path`.

    `is_expected_column` distinguishes the header row from a title. `sheet` selects a workbook's sheet or an
    R workspace's data frame.
    """
    if is_text_file(path):
        return parse_table(read_text(path), str(path), is_expected_column)
    validate_readable(path)
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return read_workbook(path, is_expected_column, sheet)
    if path.suffix.lower() in R_SUFFIXES:
        return read_r_table(path, is_expected_column, sheet)
    return read_parquet_table(path, is_expected_column)
