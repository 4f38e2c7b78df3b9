"""Builds the database in a staging directory, so that the previous one can be queried during a rebuild."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from gardenpath.atomic import replace_atomically
from gardenpath.errors import GardenpathError
from gardenpath.store.relations import open_database
from gardenpath.store.user_objects import copy_user_objects

BUILD_CONFIG: dict[str, Any] = {
    # The oldest file format that DuckDB writes, so that clients from 1.2 on, in R or DBeaver, can open it.
    "storage_compatibility_version": "v1.0.0",
    # One thread sums floats in a fixed order, which makes rebuilds deterministic.
    "threads": 1,
    # Each checkpoint rewrites the newest rows of every table, and leaves the old copy's space in the file.
    "checkpoint_threshold": "2GB",
}


@contextmanager
def rebuild_database(path: Path, staging_directory: Path) -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    """Yield a connection to a new database, and a directory for the build's other outputs.

    After the block, the new database replaces `path`, and every other output replaces the sibling of `path`
    that has its name. If the block raises an exception, nothing is replaced. `staging_directory` must be on
    the file system of `path`, and its contents are deleted.
    """
    # A build that was killed leaves its temporary files.
    shutil.rmtree(staging_directory, ignore_errors=True)
    staging_directory.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=staging_directory) as directory:
        output_directory = Path(directory)
        with _translate_write_errors(path), open_database(output_directory / path.name, **BUILD_CONFIG) as db:
            # These compression methods take seconds on the activations, and make them 50% larger.
            db.execute("SET disabled_compression_methods = 'alp,alprd'")
            yield db, output_directory
            db.execute("""
                INSERT INTO built_relations
                SELECT table_name FROM information_schema.tables
                WHERE table_catalog = current_database() ORDER BY ALL
            """)
            if path.exists():
                copy_user_objects(db, path)
        # The previous write-ahead log would stop the new file from opening. Its changes have been copied.
        path.with_name(path.name + ".wal").unlink(missing_ok=True)
        for output_path in sorted(output_directory.iterdir()):
            with replace_atomically(path.with_name(output_path.name), staging_directory) as temporary_path:
                output_path.rename(temporary_path)


@contextmanager
def _translate_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
        raise GardenpathError(f"{path.name} was not rebuilt: {str(error).splitlines()[0]}") from error
