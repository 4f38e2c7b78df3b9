"""Ibex and PCIbex results.

Reading: lines.py or saved_table.py splits the file by column layout, events.py parses each row into the
columns of columns.py, and forms.py adds form fields. After role assignment, conversion.py replaces those
columns with the importer's.
"""

from gardenpath.importing.readers.ibex.columns import SQL_ALIASES
from gardenpath.importing.readers.ibex.conversion import convert_events, infer_id_role
from gardenpath.importing.readers.ibex.events import parse_results
from gardenpath.importing.readers.ibex.forms import annotate_events
from gardenpath.importing.readers.ibex.lines import is_results_text
from gardenpath.importing.readers.ibex.saved_table import is_saved_results, parse_saved_results
from gardenpath.importing.readers.reader import InputFile, Reader
from gardenpath.importing.source_table import SourceTable, TableProperties
from gardenpath.studies.table_files import Table

PROPERTIES = TableProperties(
    "Ibex results",
    preprocess=infer_id_role,
    postprocess=convert_events,
    has_session_files=True,
    sql_aliases=SQL_ALIASES,
)


def _create_tables(events: Table, file: InputFile) -> list[SourceTable]:
    rating_element = file.options.columns.get("rating", "")
    return [SourceTable.wrap_table(annotate_events(events, rating_element), PROPERTIES)]


RESULTS_READER = Reader(
    detect=lambda file: is_results_text(file.text),
    read=lambda file: _create_tables(parse_results(file.text, str(file.path)), file),
)
SAVED_TABLE_READER = Reader(
    detect=lambda file: is_saved_results(file.headers, file.options.columns.values()),
    read=lambda file: _create_tables(parse_saved_results(file.table), file),
)
