"""SyntaxGym test suites in JSON."""

import polars as pl

from gardenpath.importing.readers.reader import InputFile, Reader
from gardenpath.importing.source_table import Content, SourceTable, TableProperties
from gardenpath.studies.syntaxgym_suite import read_suite
from gardenpath.studies.table_files import ROW_NUMBER, Table

SENTENCE_PROPERTIES = TableProperties("a SyntaxGym suite", content=Content.SENTENCES)
PREDICTION_PROPERTIES = TableProperties("a SyntaxGym suite's predictions", content=Content.PREDICTIONS)


def _is_suite(file: InputFile) -> bool:
    return file.path.suffix.lower() == ".json" and not file.has_json_records


def _read_tables(file: InputFile) -> list[SourceTable]:
    suite = read_suite(file.path)
    sentences = suite.sentences.with_columns(kind=pl.lit("experimental"))
    return [
        SourceTable.wrap_table(Table(str(file.path), rows.with_row_index(ROW_NUMBER, 1), {}), properties)
        for rows, properties in ((sentences, SENTENCE_PROPERTIES), (suite.predictions, PREDICTION_PROPERTIES))
        if rows.height
    ]


READER = Reader(detect=_is_suite, read=_read_tables)
