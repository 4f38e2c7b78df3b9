"""Reads and validates study directories."""

from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.format import SETTINGS_FILE, TABLES, Study, get_table_format, validate_study_name
from gardenpath.studies.settings import StudySettings, read_settings
from gardenpath.studies.table_files import normalize_header, read_table
from gardenpath.studies.validate import validate_study

# Hidden files, and the lock files of an open spreadsheet.
IGNORED_PREFIXES = (".", "~$")


def read_studies(data_directory: Path) -> list[Study]:
    """Read every study in `data_directory`, in order of name."""
    paths = sorted(data_directory.iterdir()) if data_directory.is_dir() else []
    return [read_study(path) for path in paths if _is_study_directory(path)]


def read_study_by_name(data_directory: Path, name: str) -> Study:
    validate_study_name(name)
    if not (data_directory / name).is_dir():
        raise GardenpathError(f"there is no study {name} in {data_directory}")
    return read_study(data_directory / name)


def read_study(directory: Path) -> Study:
    validate_study_name(directory.name)
    settings = read_settings(directory / SETTINGS_FILE)
    raw_tables = {
        path.stem: _read_raw_table(path, settings)
        for path in sorted(directory.iterdir())
        if _is_table_candidate(path)
    }
    return validate_study(directory, settings, raw_tables)


def _is_study_directory(path: Path) -> bool:
    if not path.is_dir() or path.name.startswith("."):
        return False
    # A study that a commit removed leaves a directory of ignored files, such as .DS_Store.
    return any(not child.name.startswith(IGNORED_PREFIXES) for child in path.iterdir())


def _is_table_candidate(path: Path) -> bool:
    """Return whether `path` is a CSV file, or has the name of a table that has no CSV file."""
    if path.name.startswith(IGNORED_PREFIXES):
        return False
    return path.suffix.lower() == ".csv" or (path.stem in TABLES and not path.with_suffix(".csv").exists())


def _read_raw_table(path: Path, settings: StudySettings) -> pl.DataFrame:
    # A misnamed table would otherwise be omitted from the analysis silently.
    if path.name.removesuffix(".csv") not in TABLES:
        valid_names = ", ".join(f"{table}.csv" for table in TABLES)
        raise GardenpathError(
            f"{path} is not one of a study's tables ({valid_names}); save it as one, or move it out"
        )
    expected_columns = set(map(normalize_header, get_table_format(path.stem, settings).columns))
    return read_table(path, expected_columns.__contains__).frame
