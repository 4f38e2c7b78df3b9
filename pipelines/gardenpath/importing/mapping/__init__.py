"""Stage 3: rename columns to their roles, and classify each table by its content."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from gardenpath.importing.columns import create_missing_column_error, find_columns
from gardenpath.importing.mapping.content import classify_table
from gardenpath.importing.mapping.kinds import label_kinds
from gardenpath.importing.mapping.role_assignment import assign_roles
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import POSITION_ROLES, VALUE_ROLES, normalize_name
from gardenpath.importing.schema import FILE_INDEX
from gardenpath.importing.source_table import SourceTable


def map_columns(tables: list[SourceTable], options: MappingOptions) -> tuple[list[SourceTable], ImportReport]:
    """Return the tables with roles as their column keys, and with their `content` set."""
    _validate_column_names(tables, options)
    report = ImportReport()
    return [_map_table(table, options, report) for table in tables], report


def _map_table(table: SourceTable, options: MappingOptions, report: ImportReport) -> SourceTable:
    properties = table.properties
    if properties.content:
        return replace(table, content=properties.content)
    if properties.preprocess:
        table = properties.preprocess(table, options)
    table = assign_roles(table, options)
    if properties.postprocess:
        table = properties.postprocess(table, options)
    table = _derive_participants_from_files(label_kinds(table, options.kinds, report), options)
    return replace(table, content=classify_table(table, options))


def _validate_column_names(tables: list[SourceTable], options: MappingOptions) -> None:
    """Reject a column name that matches no file, since ignoring it would import unintended data."""
    requested_names = {
        "--wide": options.wide,
        # If a column contains each row's region, --regions lists its values.
        "--regions": [
            name for name in options.regions if not any(_has_value(table, name) for table in tables)
        ],
        "--predictor": options.predictors,
        "--keep": options.keep,
    }
    for option, names in requested_names.items():
        for name in names:
            if not any(find_columns(table, [name]) for table in tables):
                raise create_missing_column_error(tables, option, name)


def _has_value(table: SourceTable, value: str) -> bool:
    return any(
        normalize_name(value) in map(normalize_name, table.frame[key].unique(maintain_order=True).head(100))
        for key in table.headers
    )


def _derive_participants_from_files(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Use each file's name as its participant id, if the table's properties or `options` require it."""
    roles = table.headers.keys()
    has_ids = "participant" in roles and (table.frame["participant"] != "").any()
    has_human_data = roles & {"response", "correct", "rating", *VALUE_ROLES}
    has_items = "sentence" in roles and not roles & {"response", "rating", *POSITION_ROLES}
    is_requested = options.participant_from_file and has_human_data and (has_ids or not has_items)
    is_implied = table.properties.has_file_per_participant and not has_ids
    if not (is_requested or is_implied):
        return table
    paths = [Path(file.name) for file in table.files]
    has_unique_stems = len({path.stem for path in paths}) == len(paths)
    ids = [path.stem if has_unique_stems else f"{path.parent.name}/{path.stem}" for path in paths]
    table.report.details.append("each file is a participant")
    if has_ids:
        table = replace(table, replaced_ids=table.replaced_ids.union(table.frame["participant"].unique()))
    rows = table.frame.with_columns(participant=pl.col(FILE_INDEX).replace_strict(dict(enumerate(ids))))
    return table.replace_frame(rows, participant="the file's name")
