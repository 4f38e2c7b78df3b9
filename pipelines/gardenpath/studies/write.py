"""Writes a study directory atomically, in the current format."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from gardenpath.atomic import replace_atomically
from gardenpath.errors import GardenpathError
from gardenpath.studies.format import (
    CURRENT_FORMAT,
    SETTINGS_FILE,
    TABLES,
    Study,
    get_table_format,
    validate_study_name,
)
from gardenpath.studies.settings import parse_settings
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.studies.validate import validate_study

FORMAT_FILES = {SETTINGS_FILE, *(f"{table}.csv" for table in TABLES)}


def write_study(directory: Path, settings: Mapping[str, Any], tables: Mapping[str, pl.DataFrame]) -> None:
    """Validate a study, then replace the settings and all tables in `directory`. Other files remain."""
    write_files(directory, serialize_study(build_study(directory, settings, tables)))


def build_study(directory: Path, settings: Mapping[str, Any], tables: Mapping[str, pl.DataFrame]) -> Study:
    """Validate `settings` and `tables` as the study in `directory`, without writing any file."""
    validate_study_name(directory.name)
    if unknown_names := sorted(tables.keys() - TABLES.keys()):
        raise GardenpathError(
            f"{directory}: {unknown_names[0]!r} is not one of the tables {', '.join(TABLES)}"
        )
    # Row 1 of a CSV file is its header.
    raw_tables = {name: rows.with_row_index(ROW_NUMBER, offset=2) for name, rows in tables.items()}
    return validate_study(directory, parse_settings(settings, directory / SETTINGS_FILE), raw_tables)


def serialize_study(study: Study) -> dict[str, bytes]:
    """Return the content of each file, by name. Empty tables and all-null optional columns are omitted."""
    non_default_settings = study.settings.model_dump(exclude_defaults=True, exclude={"format"})
    settings = {"format": CURRENT_FORMAT, **non_default_settings, "measures": study.settings.measures}
    files = {SETTINGS_FILE: yaml.safe_dump(settings, sort_keys=False, allow_unicode=True, width=100)}
    for name, rows in study.tables.items():
        if not rows.is_empty():
            columns = get_table_format(name, study.settings).columns
            non_null_columns = [column for column in columns if rows[column].is_not_null().any()]
            # Booleans are written as 1 and 0, which spreadsheets don't localize.
            files[f"{name}.csv"] = rows.select(non_null_columns).cast({pl.Boolean: pl.Int8}).write_csv()
    return {name: text.encode() for name, text in files.items()}


def write_files(directory: Path, files: Mapping[str, bytes]) -> None:
    """Replace the settings and tables in `directory` atomically."""
    directory = directory.resolve()
    try:
        directory.parent.mkdir(parents=True, exist_ok=True)
        with replace_atomically(directory) as new_directory:
            new_directory.mkdir()
            if directory.exists():
                shutil.copytree(directory, new_directory, symlinks=True, dirs_exist_ok=True)
            for name in FORMAT_FILES:
                (new_directory / name).unlink(missing_ok=True)
            for name, content in files.items():
                (new_directory / name).write_bytes(content)
    except OSError as error:
        raise GardenpathError(f"{directory} could not be written: {error}") from None
