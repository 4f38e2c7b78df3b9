"""Interest-area reports of EyeLink's Data Viewer."""

from dataclasses import replace

import polars as pl

from gardenpath.importing.cells import get_text
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers import generic
from gardenpath.importing.readers.reader import Reader
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.source_table import SourceTable, TableProperties

# Any other column that is named like a position or a word is a variable of the trial.
DEFAULT_COLUMNS = {"region": "ia_id", "word": "ia_label", "trial": "trial_index"}


def _set_default_columns(table: SourceTable, options: MappingOptions) -> SourceTable:
    requested_names = set(map(normalize_name, options.columns.values()))
    default_columns = {
        role: key
        for role, key in DEFAULT_COLUMNS.items()
        if key in table.headers and normalize_name(key) not in requested_names
    }
    return replace(generic.drop_total_row(table, options), default_columns=default_columns)


def _convert_rows(table: SourceTable, options: MappingOptions) -> SourceTable:
    table = generic.convert_rows(table, options)
    rows = table.frame if "word_index" in options.columns else table.frame.drop("word_index", strict=False)
    # A trial with no interest areas, such as a screen of instructions, has one row of dots.
    is_placeholder = get_text(rows, "region", "word_index") == pl.lit(".")
    return table.replace_frame(table.drop_rows(rows, is_placeholder, "rows with no interest area"))


PROPERTIES = TableProperties(
    "a Data Viewer report", preprocess=_set_default_columns, postprocess=_convert_rows
)
READER = Reader(
    detect=lambda file: "ia_id" in file.headers, read=lambda file: [file.create_source_table(PROPERTIES)]
)
