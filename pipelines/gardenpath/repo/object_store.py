"""Reads and writes versions of data/ and the results in DVC's cache, fetching from the remote on demand."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.tree import Tree

from gardenpath import layout
from gardenpath.errors import GardenpathError, summarize_error
from gardenpath.repo.history import NO_DATA, Version
from gardenpath.repo.snapshots import Snapshot, create_snapshot, flatten_snapshot


class MissingObjectError(GardenpathError):
    """A version or file is in neither the cache nor the remote."""


class ObjectStore:
    def __init__(self, project: Repo) -> None:
        self.project = project
        self.data_directory = Path(project.root_dir, layout.DATA)
        self.has_remote = bool(project.config["core"].get("remote"))
        self._cache = project.cache.local
        self._snapshots: dict[Version, Snapshot] = {NO_DATA: {}}

    def hash_workspace(self) -> tuple[Version, Snapshot]:
        """Return the version and snapshot of data/ as it is, without the files that .dvcignore lists."""
        paths = map(Path, self.project.dvcignore.find(self.project.fs, str(self.data_directory)))
        snapshot = create_snapshot(
            (path.relative_to(self.data_directory).as_posix(), _hash_content(path.read_bytes()))
            for path in paths
        )
        version = _create_tree(snapshot).oid
        self._snapshots[version] = snapshot
        return version, snapshot

    def get_cached_snapshot(self, version: Version) -> Snapshot | None:
        """Return the snapshot of `version`, or None if its listing is not in the cache."""
        if version not in self._snapshots and self._cache.exists(version):
            listing = json.loads(self._get_path(version).read_bytes())
            self._snapshots[version] = create_snapshot((entry["relpath"], entry["md5"]) for entry in listing)
        return self._snapshots.get(version)

    def list_cached_snapshots(self, versions: Iterable[Version]) -> list[Snapshot]:
        return [snapshot for snapshot in map(self.get_cached_snapshot, versions) if snapshot is not None]

    def fetch_snapshot(self, version: Version) -> Snapshot:
        if version not in self._snapshots:
            self.fetch_objects([version])
        return self.get_cached_snapshot(version) or {}

    def fetch_objects(self, object_hashes: Iterable[str]) -> None:
        """Download those of `object_hashes` that the cache lacks, or raise `MissingObjectError`."""
        missing = {name for name in object_hashes if not self._cache.exists(name)}
        if missing and self.has_remote:
            try:
                self.project.cloud.pull([HashInfo("md5", name) for name in missing])
            except Exception as error:  # Each kind of remote has its own exception types.
                raise MissingObjectError(f"`dvc pull` failed ({summarize_error(error)})") from error
        if absent := sorted(name for name in missing if not self._cache.exists(name)):
            if not self.has_remote:
                raise MissingObjectError(f"DVC's cache lacks {absent[0]}, and the repo has no default remote")
            raise MissingObjectError(
                f"`dvc pull` failed: the remote lacks {absent[0]}. Check that it can be reached, and that "
                "the author of the last change to data.dvc has run `dvc push`"
            )

    def read_object(self, object_hash: str) -> bytes:
        self.fetch_objects([object_hash])
        content = self._get_path(object_hash).read_bytes()
        if _hash_content(content) != object_hash:
            raise GardenpathError(f"{self._get_path(object_hash)} is corrupt; delete it, and run again")
        return content

    def add_object(self, content: bytes) -> str:
        """Store `content` in the cache, and return its hash."""
        object_hash = _hash_content(content)
        if not self._cache.exists(object_hash):
            self._cache.add_bytes(object_hash, content)
            self._cache.protect(str(self._get_path(object_hash)))
        return object_hash

    def add_workspace_files(self, snapshot: Snapshot) -> None:
        """Copy the files of `snapshot` that the cache lacks from data/."""
        for path, file_hash in flatten_snapshot(snapshot).items():
            if not self._cache.exists(file_hash):
                self.add_object((self.data_directory / path).read_bytes())

    def add_snapshot(self, snapshot: Snapshot) -> dict[str, str | int]:
        """Store `snapshot`, which data/ must match, and return the fields that describe it in data.dvc."""
        self.add_workspace_files(snapshot)
        tree, file_hashes = _create_tree(snapshot), flatten_snapshot(snapshot).values()
        self._cache.add(tree.path, tree.fs, tree.oid)
        size = sum(self._get_path(file_hash).stat().st_size for file_hash in file_hashes)
        return {"md5": tree.oid, "size": size, "nfiles": len(file_hashes)}

    def _get_path(self, object_hash: str) -> Path:
        return Path(self._cache.oid_to_path(object_hash))


@contextmanager
def open_object_store(root: Path) -> Iterator[ObjectStore]:
    try:
        with Repo(str(root)) as project:
            yield ObjectStore(project)
    except DvcException as error:
        raise GardenpathError(summarize_error(error)) from error


def _hash_content(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def _create_tree(snapshot: Snapshot) -> Tree:
    listing = [{"relpath": path, "md5": file_hash} for path, file_hash in flatten_snapshot(snapshot).items()]
    tree = Tree.from_list(listing)
    tree.digest()
    return tree
