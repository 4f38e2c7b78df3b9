"""Restores the models' results that dvc.lock names. Any that cannot be restored are computed again."""

import re
from contextlib import suppress
from pathlib import Path

from gardenpath import layout
from gardenpath.atomic import write_bytes
from gardenpath.git import run_git
from gardenpath.repo.history import CONFLICT_MARKER
from gardenpath.repo.object_store import MissingObjectError, ObjectStore
from gardenpath.repo.snapshots import flatten_snapshot

RESULT_OUTPUT = re.compile(
    rf"path: ({layout.MEASURES.as_posix()}/[\w/-]+)\s+hash: md5\s+md5: ([0-9a-f]{{32}}\.dir)"
)


def restore_results(root: Path, store: ObjectStore) -> None:
    lock_path = root / layout.PIPELINE_LOCK
    if not lock_path.exists():
        return
    if CONFLICT_MARKER.search(lock_text := lock_path.read_text(encoding="utf-8")):
        _merge_results(root, store)
        return
    # A stage that has left params.yaml stays in dvc.lock, but DVC no longer knows its output.
    with suppress(Exception):  # The remote's failure, of any type, only means computing the results.
        outputs = {output.def_path: output for output in store.project.index.outs}
        for path, _ in RESULT_OUTPUT.findall(lock_text):
            if path in outputs and outputs[path].changed():
                with suppress(Exception):
                    is_fetched = store.has_remote and outputs[path].changed_cache()
                    (store.project.pull if is_fetched else store.project.checkout)([str(root / path)])


def _merge_results(root: Path, store: ObjectStore) -> None:
    """Resolve a conflict in dvc.lock. Shards are immutable, so both sides' shards are kept."""
    lock_name = str(layout.PIPELINE_LOCK)
    sides = [run_git(root, "show", f":{stage}:./{lock_name}") for stage in (2, 3)]
    for directory, version in RESULT_OUTPUT.findall("".join(sides)):
        with suppress(MissingObjectError):
            files = flatten_snapshot(store.fetch_snapshot(version))
            missing = {
                name: file_hash for name, file_hash in files.items() if not (root / directory / name).exists()
            }
            store.fetch_objects(missing.values())
            for name, file_hash in missing.items():
                write_bytes(root / directory / name, store.read_object(file_hash))
    # `dvc repro` brings either side's entries up to date. A conflict that was committed has no sides.
    write_bytes(root / lock_name, (sides[0] or "schema: '2.0'\nstages: {}\n").encode())
    if sides[0]:
        run_git(root, "add", "--", lock_name)
