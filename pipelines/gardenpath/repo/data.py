"""Exclusive, up-to-date access to a repo's data/ directory."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from gardenpath import layout
from gardenpath.atomic import recover_interrupted_replacements
from gardenpath.errors import GardenpathError
from gardenpath.repo.history import CONFLICT_MARKER, History, parse_pointer
from gardenpath.repo.sync_state import SyncState, read_state

if TYPE_CHECKING:
    from gardenpath.repo.snapshots import Conflict, Snapshot
    from gardenpath.repo.synchronization import Synchronization

LOCK_FILE = layout.LOCAL_STATE / "data.lock"


@contextmanager
def open_data_directory(repo: str | Path | None = None) -> Iterator[Path]:
    """Lock the data/ directory of the repo that contains `repo`, synchronize it with git, and yield it."""
    root = layout.find_repo(repo)
    with _lock_data(root):
        _synchronize_workspace(root)
        yield root / layout.DATA


def synchronize_data(root: Path) -> None:
    """Merge the committed version of data/ into it, and restore the results that go with that version."""
    with _lock_data(root):
        _synchronize_workspace(root)


def merge(repo: str | Path | None = None, *, separate: bool = False) -> list[str]:
    """Keep both versions of each study that two people changed.

    Both sides' participants and rows go into one study. If the changes are incompatible, the version that
    was not pulled becomes the study `NAME-2`.

    Args:
        repo: A directory in the analysis repo. The default is the working directory.
        separate: Whether to keep the versions as two studies even if they are compatible.

    Returns:
        The names of the studies that were in conflict.

    Example:
        gardenpath.merge()
    """
    from gardenpath.repo.conflicts import ConflictMerger

    root = layout.find_repo(repo)
    with _lock_data(root):
        state = read_state(root)
        with _open_synchronization(root, History(root, state.lineage), state) as synchronization:
            store, workspace = synchronization.store, synchronization.workspace
            _, provisional = synchronization.compute_merge(lambda conflict: {conflict.study: conflict.local})
            merger = ConflictMerger(store, workspace, workspace | provisional, separate)
            synchronization.run(merger.resolve_conflict)
            merger.finish_merge()
    return list(merger.destinations)


def fetch(studies: Sequence[str] = (), repo: str | Path | None = None) -> dict[str, str]:
    """Download public studies, or write the starter study, into `data/`. One that is there already stays.

    Args:
        studies: Their names. The default is all of them.
        repo: A directory in the analysis repo. The default is the working directory.

    Returns:
        Each study that could not be fetched, mapped to the reason.

    Example:
        gardenpath.fetch(["sap", "natural_stories"])
    """
    from gardenpath.studies.fetch import fetch_studies as fetch_studies

    with open_data_directory(repo) as data_directory:
        return fetch_studies([studies] if isinstance(studies, str) else studies, data_directory)


@contextmanager
def _lock_data(root: Path) -> Iterator[None]:
    (root / LOCK_FILE).parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / LOCK_FILE)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another gardenpath command that is using data/", file=sys.stderr)
        lock.acquire()
    try:
        recover_interrupted_replacements(root / layout.DATA)
        yield
    finally:
        lock.release()


def _synchronize_workspace(root: Path) -> None:
    if not (root / layout.DATA_POINTER).exists():
        return
    state = read_state(root)
    history = History(root, state.lineage)
    if _is_synchronized(root, history, state):
        return
    with _open_synchronization(root, history, state) as synchronization:
        synchronization.run(partial(_reject_conflict, synchronization))


def _is_synchronized(root: Path, history: History, state: SyncState) -> bool:
    """Whether git and data.dvc are as they were at the last synchronization. This avoids importing DVC."""
    lock_path = root / layout.PIPELINE_LOCK
    return (
        (root / layout.DATA).exists()
        and repr(history.resolve_tips()) == state.committed_key
        and len(history.reflog) == state.reflog_length
        and parse_pointer((root / layout.DATA_POINTER).read_text(encoding="utf-8")) == state.pointer_version
        and not (lock_path.exists() and CONFLICT_MARKER.search(lock_path.read_text(encoding="utf-8")))
    )


@contextmanager
def _open_synchronization(root: Path, history: History, state: SyncState) -> Iterator[Synchronization]:
    from gardenpath.repo.object_store import MissingObjectError, open_object_store
    from gardenpath.repo.result_sync import restore_results
    from gardenpath.repo.synchronization import Synchronization

    with open_object_store(root) as store:
        synchronization = Synchronization(root, store, history, state)
        try:
            yield synchronization
        except BaseException as error:
            synchronization.undo_pointer_update()
            if isinstance(error, MissingObjectError):
                raise GardenpathError(
                    f"{error}. data/ is unchanged, since continuing would drop studies that data.dvc names"
                ) from error
            raise
        restore_results(root, store)


def _reject_conflict(synchronization: Synchronization, conflict: Conflict) -> Snapshot:
    from gardenpath.repo.conflicts import reject_conflict

    return reject_conflict(synchronization.store, synchronization.workspace, conflict)
