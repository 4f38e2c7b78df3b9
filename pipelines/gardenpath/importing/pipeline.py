"""The stages of an import, in order.

readers/        Detect each file's format, and parse it into a `SourceTable` of text.
reshaping.py    Filter rows and compute columns with the user's SQL.
mapping/        Assign roles to columns, and classify each table by its content.
normalization/  Convert the tables to rows of the study format, in memory.
validation/     Check the resulting study.
merge/          Write it to the data directory. No earlier stage writes anything.

A stage imports the modules beside this one, and no other stage. Diagnostics about one table go in its
`TableReport`, and the others in the `ImportReport` that the stage returns.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Unpack

from gardenpath.errors import GardenpathError
from gardenpath.importing.mapping import map_columns
from gardenpath.importing.merge import merge_study
from gardenpath.importing.normalization import normalize_tables
from gardenpath.importing.options import Options, parse_options
from gardenpath.importing.readers import read_files
from gardenpath.importing.report import Summary
from gardenpath.importing.reshaping import reshape_tables
from gardenpath.importing.validation import validate_import
from gardenpath.studies.format import validate_study_name


def add(files: Sequence[Path | str], study: str, data_directory: Path, **options: Unpack[Options]) -> Summary:
    """Import `files` into `data_directory/study`, which may exist. An error leaves the study unchanged."""
    validate_study_name(study)
    stages = parse_options(options)
    if not files or isinstance(files, str):
        raise GardenpathError(f"files must be a list of one or more paths, not {files!r}")
    study_directory = data_directory / study

    tables, reader_report = read_files([Path(file) for file in files], stages.readers)
    tables = reshape_tables(tables, stages.reshaping)
    tables, mapping_report = map_columns(tables, stages.mapping)
    builder, normalization_report = normalize_tables(tables, study_directory, stages.normalization)
    validated_study, validation_report = validate_import(builder)
    merge_report = merge_study(validated_study, builder, stages.merge)

    reports = [reader_report, mapping_report, normalization_report, validation_report, merge_report]
    return Summary.combine_reports(study_directory, reports, is_written=not stages.merge.dry_run)
