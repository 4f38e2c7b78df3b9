"""Atomic replacement of files and directories."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

# The template's .dvcignore lists this prefix.
TEMPORARY_PREFIX = ".writing-"


@contextmanager
def replace_atomically(path: Path, staging_directory: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path, and move the file or directory created there to `path`.

    If the block raises an exception, `path` is unchanged. The temporary path is under `staging_directory`,
    which defaults to the parent of `path`. Both directories must exist, on the same file system.
    """
    with TemporaryDirectory(prefix=TEMPORARY_PREFIX, dir=staging_directory or path.parent) as directory:
        temporary_path = Path(directory, path.name)
        yield temporary_path
        backup_path = Path(directory, ".backup", path.name)
        try:
            # A rename cannot overwrite a directory.
            if temporary_path.is_dir() and path.exists():
                backup_path.parent.mkdir()
                path.rename(backup_path)
            temporary_path.replace(path)
        finally:
            if backup_path.exists() and not path.exists():
                backup_path.rename(path)


def recover_interrupted_replacements(directory: Path) -> None:
    """Restore each child of `directory` whose process was killed between the two renames that replace it."""
    for backup_path in directory.glob(f"{TEMPORARY_PREFIX}*/.backup/*"):
        if not (directory / backup_path.name).exists():
            backup_path.rename(directory / backup_path.name)


def write_bytes(path: Path, content: bytes) -> None:
    """Write `content` to `path` atomically, creating its parent directories."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replace_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)


def write_json(path: Path, value: object) -> None:
    """Write `value` to `path` atomically. Equal values give equal bytes."""
    write_bytes(path, f"{json.dumps(value, sort_keys=True)}\n".encode())
