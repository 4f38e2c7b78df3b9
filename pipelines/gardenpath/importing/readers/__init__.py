"""Stage 1: detect each file's format, and parse it. A format is one module and one entry in READERS."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from pathlib import Path

from gardenpath.importing.options import ReaderOptions
from gardenpath.importing.readers import eyelink, generic, ibex, jspsych, linger, psychopy, syntaxgym
from gardenpath.importing.readers.reader import Reader, open_file
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import POSITION_ROLES, get_role
from gardenpath.importing.source_table import SourceTable, concatenate_tables

# The first reader that detects a file reads it. Those that don't need a parsed table come first, for speed.
READERS: tuple[Reader, ...] = (
    ibex.RESULTS_READER,
    linger.ITEMS_READER,
    linger.RESULTS_READER,
    syntaxgym.READER,
    ibex.SAVED_TABLE_READER,
    jspsych.READER,
    psychopy.READER,
    eyelink.READER,
    generic.READER,  # detects every file
)


def read_files(paths: Sequence[Path], options: ReaderOptions) -> tuple[list[SourceTable], ImportReport]:
    """Read `paths`. Similar files become one table, so that the design is inferred from all of them."""
    report = ImportReport()
    groups: dict[Hashable, list[SourceTable]] = defaultdict(list)
    encodings: dict[Hashable, list[str]] = defaultdict(list)
    for path in {path.resolve(): path for path in paths}.values():
        for file in open_file(path, options):
            reader = next(reader for reader in READERS if reader.detect(file))
            for table in reader.read(file):
                group_key = _get_group_key(table)
                groups[group_key].append(table)
                encodings[group_key].append(file.encoding)
            if file.is_binary and file.table.other_sheets and not options.sheets:
                sheet_names = ", ".join(file.table.other_sheets)
                report.notes.append(f"{file.table.source}: other sheets need --sheet: {sheet_names}")
    tables = []
    for group_key, group in groups.items():
        descriptions = [group[0].properties.display_name, *dict.fromkeys(encodings[group_key])]
        tables.append(concatenate_tables(group, ", ".join(filter(None, descriptions))))
    report.table_reports = [table.report for table in tables]
    return tables, report


def _get_group_key(table: SourceTable) -> Hashable:
    """Group session files by format, and other human data by format and columns. Don't group items."""
    if table.properties.has_session_files:
        return table.properties
    has_human_data = any(get_role(key) in {"participant", "value", *POSITION_ROLES} for key in table.headers)
    return table.properties, frozenset(table.headers) if has_human_data else table.name
