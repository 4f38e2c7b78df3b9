"""Decides whether the database, report and exports on this machine are up to date.

dvc.lock cannot record that. Those files differ in their bytes between builds, and the versions of gardenpath
and its libraries differ between clones, so every clone would have an uncommitted change.
"""

import json
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from gardenpath import layout
from gardenpath.atomic import write_json
from gardenpath.store.keys import compute_digest, compute_files_digest
from gardenpath.store.shards import SHARD_INDEX_FILE
from gardenpath.user_files import list_files, list_user_files


def compute_build_key() -> str:
    """Return a hash of the code, libraries, studies, settings and stored results that a build reads."""
    code = [
        compute_files_digest(list_files(directory), directory)
        for directory in (layout.PACKAGE, *layout.BUILT_IN.values())
    ]
    required = map(Requirement, metadata.requires("gardenpath") or ())
    libraries = {library.name: metadata.version(library.name) for library in required if not library.marker}
    # A shard's index holds the checksums of its tables.
    inputs = [layout.PARAMS, *list_files(layout.DATA), *layout.MEASURES.rglob(SHARD_INDEX_FILE)]
    return compute_digest(
        [code, libraries, compute_files_digest([*inputs, *(file.path for file in list_user_files())])]
    )


def record_build(build_key: str) -> None:
    outputs = [layout.DATABASE, layout.REPORT, *list_files(layout.EXPORTS)]
    write_json(layout.BUILD_RECORD, {"key": build_key, "outputs": [path.as_posix() for path in outputs]})


def invalidate_stale_build() -> None:
    """If the last build is out of date or incomplete, delete the metrics, so that DVC reruns the stage."""
    with suppress(OSError, ValueError, KeyError):
        record = json.loads(layout.BUILD_RECORD.read_bytes())
        if record["key"] == compute_build_key() and all(Path(name).exists() for name in record["outputs"]):
            return
    layout.METRICS.unlink(missing_ok=True)
