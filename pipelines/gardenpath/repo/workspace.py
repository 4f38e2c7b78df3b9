"""Writes a snapshot into data/, and names each study that changes."""

import shutil
import sys
from pathlib import Path

from gardenpath import layout
from gardenpath.atomic import replace_atomically, write_bytes
from gardenpath.repo.object_store import ObjectStore
from gardenpath.repo.snapshots import Snapshot, StudyFiles, flatten_snapshot, list_differences


def update_workspace(store: ObjectStore, current: Snapshot, target: Snapshot) -> None:
    """Change data/ from `current` to `target`. Nothing changes unless every required file can be fetched."""
    changed_studies = list_differences(current, target)
    store.add_workspace_files({study: current.get(study, {}) for study in changed_studies})
    store.fetch_objects(
        flatten_snapshot({study: target.get(study, {}) for study in changed_studies}).values()
    )
    for study in changed_studies:
        _replace_study(store, store.data_directory / study, current.get(study, {}), target.get(study, {}))
        name = (layout.DATA / study).as_posix()
        if study not in target:
            message = f"Removed {name}, which this version of data.dvc lacks. Another commit still has it"
        else:
            message = f"{'Updated' if study in current else 'Restored'} {name}"
        print(message, file=sys.stderr)


def _replace_study(store: ObjectStore, path: Path, current: StudyFiles, target: StudyFiles) -> None:
    """Files that DVC ignores are in no snapshot, and stay."""
    if "" in current:
        path.unlink()
    if "" in target:
        write_bytes(path, store.read_object(target[""]))
    elif target or path.exists():
        path.parent.mkdir(exist_ok=True)
        with replace_atomically(path) as new_directory:
            if path.exists():
                shutil.copytree(path, new_directory, symlinks=True)
            for name in filter(None, list_differences(current, target)):
                (new_directory / name).unlink(missing_ok=True)
                if name in target:
                    write_bytes(new_directory / name, store.read_object(target[name]))
        for directory, _, _ in path.walk(top_down=False):
            if not any(directory.iterdir()):
                directory.rmdir()
