"""Writes the starter study and the public studies to a data directory."""

import hashlib
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from gardenpath.errors import GardenpathError
from gardenpath.studies.format import Study
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES
from gardenpath.studies.public.source import PublicStudy, RawFileCache
from gardenpath.studies.starter import build as starter
from gardenpath.studies.write import build_study, serialize_study, write_files, write_study

STUDY_NAMES = ("starter", *PUBLIC_STUDIES)


def fetch_studies(names: Sequence[str], data_directory: Path) -> dict[str, str]:
    """Fetch the studies in `names`, or all if it is empty. Return the error message of each that failed."""
    if unknown_names := [name for name in names if name not in STUDY_NAMES]:
        raise GardenpathError(
            f"there is no study named {unknown_names[0]!r}; choose from {', '.join(STUDY_NAMES)}"
        )
    failures = {}
    with TemporaryDirectory(prefix="gardenpath-") as download_directory:
        raw_files = RawFileCache(Path(download_directory))
        for name in names or STUDY_NAMES:
            directory = data_directory / name
            # An existing study may have a user's additions, such as Sturt's cell means.
            if directory.is_dir() and any(directory.iterdir()):
                print(f"{name} is already in {data_directory}, and is left as it is", file=sys.stderr)
                continue
            print(f"Fetching {name}", file=sys.stderr)
            try:
                if name == "starter":
                    write_study(directory, starter.SETTINGS, starter.build_tables())
                else:
                    study = _convert_study(PUBLIC_STUDIES[name], raw_files, directory)
                    write_files(directory, serialize_study(study))
            except (GardenpathError, OSError) as error:
                failures[name] = str(error)
    return failures


def compute_tables_sha256(study: Study) -> str:
    """Hash the values of the tables, independently of how a library formats them as CSV."""
    digest = hashlib.sha256()
    for name, rows in study.tables.items():
        for column in rows:
            if column.is_not_null().any():
                digest.update(json.dumps([name, column.name, column.to_list()]).encode())
    return digest.hexdigest()


def _convert_study(public_study: PublicStudy, raw_files: RawFileCache, directory: Path) -> Study:
    files = {name: raw_files.fetch_file(source) for name, source in public_study.sources.items()}
    print("  converting", file=sys.stderr)
    message_prefix = "the raw files differ from the pinned version"
    try:
        study = build_study(directory, public_study.settings, public_study.convert(files))
    except Exception as error:  # The exception type for an unexpected file depends on its reader.
        reason = str(error).partition("\n")[0]
        raise GardenpathError(
            f"{message_prefix}: they can't be converted ({type(error).__name__}: {reason})"
        ) from error
    if (actual_sha256 := compute_tables_sha256(study)) != public_study.tables_sha256:
        raise GardenpathError(
            f"{message_prefix}: the converted tables' SHA-256 is {actual_sha256}, "
            f"not {public_study.tables_sha256}"
        )
    return study
