"""Any table that is not the output of a recognized program."""

import re

import polars as pl

from gardenpath.importing.cells import get_text
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.layouts import convert_to_long
from gardenpath.importing.readers.reader import Reader
from gardenpath.importing.schema import FILE_INDEX, TRIAL_ID
from gardenpath.importing.source_table import SourceTable, TableProperties

TOTAL_LABEL = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?")


def drop_total_row(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Drop a last row that starts with a label such as Total or Mean."""
    labels = table.frame[next(iter(table.headers))]
    if len(labels) > 1 and TOTAL_LABEL.fullmatch(labels[-1]) and (labels == labels[-1]).sum() == 1:
        return table.replace_frame(
            table.drop_rows(table.frame, pl.lit(labels) == labels[-1], "row of totals")
        )
    return table


def convert_rows(table: SourceTable, options: MappingOptions) -> SourceTable:
    table = convert_to_long(table, options)
    if {"word", "trial"} <= table.headers.keys() and not table.headers.keys() & {"item", "sentence"}:
        # Without an item, each trial is identified by its words.
        trial_id = pl.concat_str(FILE_INDEX, get_text(table.frame, "participant"), "trial", separator=" ")
        return table.replace_frame(table.frame.with_columns(trial_id.alias(TRIAL_ID)))
    return table


PROPERTIES = TableProperties("a table", preprocess=drop_total_row, postprocess=convert_rows)
READER = Reader(detect=lambda file: True, read=lambda file: [file.create_source_table(PROPERTIES)])
