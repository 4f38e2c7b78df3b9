"""Removes the copies of the built-in sql/ and analysis/ directories that release 0.1.0 put in each repo."""

import hashlib
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

from gardenpath import layout
from gardenpath.repo.migrations.pipeline import COPIED_DIRECTORIES, read_stages
from gardenpath.user_files import list_files, list_user_files

# Every file that a release copied into a repo, as "hash path".
RELEASED_COPIES = Path(__file__).with_name("released_copies.txt")
PACKAGE_FILE = "__init__.py"
PACKAGE_FILE_BACKUP = "__init__.py.old"


def has_copied_analysis(repo: Path) -> bool:
    """The build stage of such a repo depends on both directories."""
    dependencies = read_stages(repo).get("build", {}).get("deps", [])
    is_copy_dependency = all(str(directory) in dependencies for directory in COPIED_DIRECTORIES)
    return is_copy_dependency or _is_unedited_copy(repo, repo / layout.ANALYSIS / PACKAGE_FILE)


def remove_copied_analysis(repo: Path) -> None:
    """Delete the unedited copies, and list the files that remain."""
    copied_names = {line.partition(" ")[2] for line in _read_released_copies()}
    removed_count, notes = 0, []
    for path in [path for directory in COPIED_DIRECTORIES for path in list_files(repo / directory)]:
        name = path.relative_to(repo).as_posix()
        if _is_unedited_copy(repo, path):
            path.unlink()
            removed_count += 1
        elif path.name == PACKAGE_FILE and name in copied_names:
            path.rename(path.with_name(PACKAGE_FILE_BACKUP))
            notes.append(f"{name} is now {PACKAGE_FILE_BACKUP}, and unused: plugins are found without a list")
    for directory in COPIED_DIRECTORIES:
        _remove_empty_directories(repo / directory)
    for file in list_user_files(repo):
        if file.overrides:
            notes.append(f"{file.name.as_posix()} is kept, and replaces the built-in file")
        elif file.name.name != PACKAGE_FILE_BACKUP:
            notes.append(f"{file.name.as_posix()} is kept")
    summary = f"The analysis now comes with gardenpath, so {removed_count} unedited copies were removed."
    print(summary, *notes, sep="\n  ", file=sys.stderr)


@cache
def _read_released_copies() -> set[str]:
    return set(RELEASED_COPIES.read_text(encoding="utf-8").splitlines())


def _is_unedited_copy(repo: Path, path: Path) -> bool:
    if not path.is_file():
        return False
    # Git may have changed the line endings.
    digest = hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
    return f"{digest} {path.relative_to(repo).as_posix()}" in _read_released_copies()


def _remove_empty_directories(root: Path) -> None:
    for bytecode_file in root.rglob("__pycache__/*.pyc"):
        bytecode_file.unlink()
    for directory in sorted([root, *root.rglob("*/")], reverse=True):
        with suppress(OSError):
            directory.rmdir()
