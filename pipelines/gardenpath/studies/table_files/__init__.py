"""Reads users' tables, with every cell as text: delimited text, workbooks, Parquet and R data frames."""

from gardenpath.studies.table_files.decoding import decode_file, read_text
from gardenpath.studies.table_files.delimited import parse_table
from gardenpath.studies.table_files.formats import R_SUFFIXES, WORKBOOK_SUFFIXES, is_text_file, read_table
from gardenpath.studies.table_files.sentences import read_sentences
from gardenpath.studies.table_files.table import (
    MAX_COLUMNS,
    ROW_NUMBER,
    ColumnPredicate,
    Table,
    build_text_table,
    normalize_header,
)

__all__ = [
    "MAX_COLUMNS",
    "ROW_NUMBER",
    "R_SUFFIXES",
    "WORKBOOK_SUFFIXES",
    "ColumnPredicate",
    "Table",
    "build_text_table",
    "decode_file",
    "is_text_file",
    "normalize_header",
    "parse_table",
    "read_sentences",
    "read_table",
    "read_text",
]
