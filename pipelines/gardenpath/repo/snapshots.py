"""The content of data/ as file hashes, and its three-way merge by study."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

# A file's path inside its study, mapped to its MD5 hash. An absent study has no files, and a file at the top
# of data/ is a study whose only path is "".
type StudyFiles = dict[str, str]
type Snapshot = dict[str, StudyFiles]


class Conflict(NamedTuple):
    """A study that `local` and `incoming` both changed from `base`, in different ways."""

    study: str
    base: StudyFiles
    local: StudyFiles
    incoming: StudyFiles


type ConflictResolver = Callable[[Conflict], Snapshot]


def create_snapshot(file_hashes: Iterable[tuple[str, str]]) -> Snapshot:
    """Group `file_hashes`, which are pairs of a path in data/ and a hash, by study."""
    snapshot: Snapshot = {}
    for path, file_hash in file_hashes:
        study, _, name = path.partition("/")
        snapshot.setdefault(study, {})[name] = file_hash
    return snapshot


def flatten_snapshot(snapshot: Snapshot) -> dict[str, str]:
    """Map each file's path in data/ to its hash."""
    return {
        f"{study}/{name}".removesuffix("/"): file_hash
        for study, files in snapshot.items()
        for name, file_hash in files.items()
    }


def list_differences[Value](first: dict[str, Value], second: dict[str, Value]) -> list[str]:
    """Return the sorted keys whose values differ: studies of two snapshots, or files of two studies."""
    return sorted(key for key in first.keys() | second.keys() if first.get(key) != second.get(key))


def merge_snapshots(
    base: Snapshot, local: Snapshot, incoming: Snapshot, resolve_conflict: ConflictResolver
) -> Snapshot:
    """Take each study from the side that changed it, and call `resolve_conflict` if both did."""
    merged = dict(local)
    for study in list_differences(local, incoming):
        sides = Conflict(study, *(snapshot.get(study, {}) for snapshot in (base, local, incoming)))
        if sides.local == sides.base:
            merged[study] = sides.incoming
        elif sides.incoming != sides.base:
            merged |= resolve_conflict(sides)
    return {study: files for study, files in merged.items() if files}


def select_base(current: StudyFiles, recorded: StudyFiles, visited: Sequence[StudyFiles]) -> StudyFiles:
    """Return the version of a study from which `current` was derived.

    That is `recorded`, unless `dvc checkout` or `dvc pull` has replaced it with a `visited` version.
    That is possible only if `current` matches that version in every file where it differs from `recorded`.
    """
    candidates = (
        files
        for files in (recorded, *visited)
        if all(current.get(name) == files.get(name) for name in list_differences(recorded, files))
    )
    return min(candidates, key=lambda files: len(list_differences(current, files)))
