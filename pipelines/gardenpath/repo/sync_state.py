"""What this clone knows of its last synchronization of data/. Git and DVC ignore the file."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from gardenpath import layout
from gardenpath.atomic import write_bytes
from gardenpath.repo.history import Version, VersionTree, list_versions
from gardenpath.repo.snapshots import Snapshot

STATE_FILE = layout.LOCAL_STATE / "data-sync.json"
MAX_HISTORY_LENGTH = 30


class SyncState(BaseModel):
    # The `repr` of the committed version tree that data/ includes.
    committed_key: str | None = None
    # The snapshot of that tree, and then those of earlier ones, since a commit can become unreachable.
    bases: list[Snapshot] = []
    # The versions in those trees, newest first.
    included_versions: list[Version] = []
    # For each version recorded in this clone, the `included_versions` of the time.
    lineage: dict[Version, list[Version]] = {}
    pointer_version: Version | None = None
    reflog_length: int = 0

    def extend_lineage(self, version: Version, included: list[Version]) -> dict[Version, list[Version]]:
        """Return `lineage` with `version` as its newest entry, and without the oldest ones."""
        earlier = [entry for entry in self.lineage.items() if entry[0] != version]
        return dict([*earlier, (version, included)][-MAX_HISTORY_LENGTH:])

    def record_merge(
        self, committed: VersionTree, snapshot: Snapshot, pointer_version: Version, reflog_length: int
    ) -> SyncState:
        """Return the state after data/ has been merged with `committed`, whose content is `snapshot`."""
        versions = list_versions(committed)
        included = list(dict.fromkeys([*versions, *self.included_versions]))[:MAX_HISTORY_LENGTH]
        lineage = (
            self.lineage if pointer_version in versions else self.extend_lineage(pointer_version, included)
        )
        return SyncState(
            committed_key=repr(committed),
            bases=[snapshot, *(base for base in self.bases if base != snapshot)][:MAX_HISTORY_LENGTH],
            included_versions=included,
            lineage=lineage,
            pointer_version=pointer_version,
            reflog_length=reflog_length,
        )


def read_state(root: Path) -> SyncState:
    """Return the recorded state, or an empty one if the file is absent or corrupt."""
    try:
        return SyncState.model_validate_json((root / STATE_FILE).read_bytes())
    except FileNotFoundError, ValidationError:
        return SyncState()


def write_state(root: Path, state: SyncState) -> None:
    write_bytes(root / STATE_FILE, state.model_dump_json().encode())
