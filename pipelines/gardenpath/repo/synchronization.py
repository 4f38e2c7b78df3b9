"""Brings data/ up to date with git, and keeps every local change.

It is a three-way merge by study. The local side is data/, the incoming side is the committed version, and
the base is the committed version from which data/ was derived. A study is replaced or removed only if it
equals its base, and a base is always content that a commit holds.
"""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from gardenpath import layout
from gardenpath.atomic import write_bytes
from gardenpath.git import run_git
from gardenpath.repo.dvc_command import edit_dvc_file
from gardenpath.repo.history import (
    CONFLICT_MARKER,
    NO_DATA,
    History,
    Merge,
    VersionTree,
    list_versions,
    parse_pointer,
)
from gardenpath.repo.object_store import MissingObjectError, ObjectStore
from gardenpath.repo.snapshots import (
    ConflictResolver,
    Snapshot,
    StudyFiles,
    flatten_snapshot,
    list_differences,
    merge_snapshots,
    select_base,
)
from gardenpath.repo.sync_state import SyncState, write_state
from gardenpath.repo.workspace import update_workspace


class Synchronization:
    """One pass over a repo, whose data/ the caller has locked."""

    def __init__(self, root: Path, store: ObjectStore, history: History, state: SyncState) -> None:
        self.root, self.store, self.history, self.state = root, store, history, state
        self.pointer_path = root / layout.DATA_POINTER
        self.pointer_text = self.pointer_path.read_text(encoding="utf-8")
        self.pointer = parse_pointer(self.pointer_text)
        self.committed = history.resolve_tips()
        self.is_pointer_committed = self.pointer in list_versions(self.committed)
        self.visited_versions = history.list_visited_versions(state.reflog_length)
        self.workspace_version, self.workspace = store.hash_workspace()

    def run(self, resolve_conflict: ConflictResolver) -> None:
        try:
            committed_snapshot, merged = self.compute_merge(resolve_conflict)
        except MissingObjectError:
            # A repo that is shared through git alone gets its studies from `fetch` and `add`.
            if self.store.has_remote or isinstance(self.pointer, Merge):
                raise
            self._defer_merge()
        else:
            self._apply_merge(committed_snapshot, merged)

    def compute_merge(self, resolve_conflict: ConflictResolver) -> tuple[Snapshot, Snapshot]:
        """Return the snapshot of the committed version, and the snapshot that data/ should have."""
        if repr(self.committed) == self.state.committed_key:
            committed_snapshot = self.state.bases[0]
        else:
            committed_snapshot = self._evaluate_tree(self.committed, resolve_conflict)
        requested = self._get_requested_version()
        incoming = (
            committed_snapshot if requested is None else self._evaluate_tree(requested, resolve_conflict)
        )
        local = self._get_local_snapshot()
        base = {
            study: self._find_base(study, local.get(study, {}), incoming.get(study, {}))
            for study in list_differences(local, incoming)
        }
        return committed_snapshot, merge_snapshots(base, local, incoming, resolve_conflict)

    def _apply_merge(self, committed_snapshot: Snapshot, merged: Snapshot) -> None:
        """Write the result of `compute_merge` to data/, data.dvc and the recorded state."""
        update_workspace(self.store, self.workspace, merged)
        version = self.pointer
        is_new_merge = isinstance(self.committed, Merge) and repr(self.committed) != self.state.committed_key
        is_outdated = merged != self.workspace and not self.is_pointer_committed
        if isinstance(version, Merge) or is_new_merge or is_outdated:
            version = self._write_pointer(merged)
        if run_git(self.root, "ls-files", "--unmerged", "--", str(layout.DATA_POINTER)):
            run_git(self.root, "add", "--", str(layout.DATA_POINTER))
            print("Resolved the conflict in data.dvc. Run `dvc push` before you commit it", file=sys.stderr)
        reflog_length = len(self.history.reflog)
        write_state(
            self.root, self.state.record_merge(self.committed, committed_snapshot, version, reflog_length)
        )

    def _defer_merge(self) -> None:
        """Leave data/ as it is, and record that it lacks the committed version, which is merged in later."""
        if self.workspace:
            print("This clone lacks the committed version of data/, and has no DVC remote", file=sys.stderr)
        if isinstance(self.pointer, str) and not self.is_pointer_committed:
            lineage = self.state.extend_lineage(self.pointer, [*self.state.included_versions, NO_DATA])
            write_state(self.root, self.state.model_copy(update={"lineage": lineage}))

    def undo_pointer_update(self) -> None:
        """Restore HEAD's data.dvc if `dvc repro` has just recorded a data/ that lacks committed changes."""
        is_behind = repr(self.committed) != self.state.committed_key
        if is_behind and self.pointer == self.workspace_version and not self.is_pointer_committed:
            for text in filter(None, map(self.history.get_pointer_text, self.history.head)):
                write_bytes(self.pointer_path, text.encode())

    def _evaluate_tree(self, tree: VersionTree, resolve_conflict: ConflictResolver) -> Snapshot:
        if not isinstance(tree, Merge):
            return self.store.fetch_snapshot(tree)
        base, local, incoming = (self._evaluate_tree(side, resolve_conflict) for side in tree)
        return merge_snapshots(base, local, incoming, resolve_conflict)

    def _get_requested_version(self) -> VersionTree | None:
        """Return the version that the user put in data.dvc, as with `git checkout OLD -- data.dvc`.

        A pointer that only records this clone's data/, as it is or was, requests nothing.
        """
        if (index_conflict := self.history.resolve_index_conflict()) is not None:
            return index_conflict
        if isinstance(self.pointer, Merge):
            return (
                None if self.pointer == self.committed or isinstance(self.committed, Merge) else self.pointer
            )
        if self.is_pointer_committed or self.pointer in (self.state.pointer_version, self.workspace_version):
            return None
        is_cached = self.store.get_cached_snapshot(self.pointer) is not None
        return self.pointer if not is_cached or self.pointer in self.history.committed_versions else None

    def _get_local_snapshot(self) -> Snapshot:
        """Return data/ with the uncommitted studies that only data.dvc still has.

        They are missing if data/ was deleted, or after `git stash; dvc checkout; git stash pop`.
        """
        if self.is_pointer_committed or isinstance(self.pointer, Merge):
            return self.workspace
        recorded = self.store.get_cached_snapshot(self.pointer) or {}
        checkouts = [{}] if not self.workspace else self._visited_snapshots if self.state.bases else []
        return self.workspace | {
            study: files
            for study, files in recorded.items()
            if any(snapshot.get(study) == self.workspace.get(study) for snapshot in checkouts)
            and not self._is_committed(study, files)
        }

    def _find_base(self, study: str, local: StudyFiles, incoming: StudyFiles) -> StudyFiles:
        def filter_usable(snapshots: Sequence[Snapshot]) -> list[StudyFiles]:
            versions = (snapshot.get(study, {}) for snapshot in snapshots)
            return [files for files in versions if files == incoming or self._is_committed(study, files)]

        if not self.workspace and not local:
            return {}
        recorded = next(iter(filter_usable(self._recorded_bases)), {})
        return select_base(local, recorded, filter_usable(self._visited_snapshots))

    def _is_committed(self, study: str, files: StudyFiles) -> bool:
        return not files or any(snapshot.get(study) == files for snapshot in self._committed_snapshots)

    @cached_property
    def _committed_snapshots(self) -> list[Snapshot]:
        return self.store.list_cached_snapshots(self.history.committed_versions)

    @cached_property
    def _visited_snapshots(self) -> list[Snapshot]:
        return self.store.list_cached_snapshots(self.visited_versions)

    @cached_property
    def _recorded_bases(self) -> list[Snapshot]:
        """The snapshots from which data/ was derived, newest first."""
        last_version = self.state.pointer_version
        if last_version is None:
            return [self._infer_base()]
        # What data.dvc named at the last synchronization has since been committed, or discarded.
        if last_version in self.visited_versions or self.is_pointer_committed:
            return [*self.store.list_cached_snapshots([last_version]), *self.state.bases]
        return self.state.bases

    def _infer_base(self) -> Snapshot:
        """With no recorded state, return the checked-out version that is nearest to data/."""
        current = flatten_snapshot(self.workspace)
        candidates = [*self._visited_snapshots, {}]
        differences = [list_differences(current, flatten_snapshot(snapshot)) for snapshot in candidates]
        minimum_count = min(map(len, differences))
        nearest = [
            pair for pair in zip(candidates, differences, strict=True) if len(pair[1]) == minimum_count
        ]
        if len(nearest) == 1:
            return nearest[0][0]
        return min(nearest, key=lambda pair: self._count_changed_lines(*pair))[0]

    def _count_changed_lines(self, snapshot: Snapshot, paths: Sequence[str]) -> int:
        file_hashes, count = flatten_snapshot(snapshot), 0
        for path in paths:
            current = self.store.data_directory / path
            lines = set(current.read_bytes().splitlines()) if current.is_file() else set()
            with suppress(KeyError, MissingObjectError):
                lines ^= set(self.store.read_object(file_hashes[path]).splitlines())
            count += len(lines)
        return count

    def _write_pointer(self, snapshot: Snapshot) -> str:
        """Record `snapshot` in data.dvc, and return its version."""
        fields = self.store.add_snapshot(snapshot)
        if CONFLICT_MARKER.search(self.pointer_text):
            write_bytes(self.pointer_path, b"outs:\n- {}\n")
        with edit_dvc_file(self.pointer_path) as pointer:
            pointer["outs"][0] = {**pointer["outs"][0], **fields, "hash": "md5", "path": str(layout.DATA)}
            if isinstance(self.committed, Merge):
                # A merge commit whose data.dvc equals a parent's counts as unresolved, so this must differ.
                pointer.setdefault("meta", {})["merged"] = list_versions(self.committed)
        return str(fields["md5"])
