"""Describes and resolves conflicts: studies that two versions of data/ changed in different ways."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from gardenpath.atomic import write_bytes
from gardenpath.errors import GardenpathError
from gardenpath.git import run_git
from gardenpath.importing.participant_key import ParticipantKey
from gardenpath.repo.object_store import ObjectStore
from gardenpath.repo.snapshots import Conflict, Snapshot, StudyFiles, list_differences
from gardenpath.repo.study_merge import (
    IncompatibleChangesError,
    compare_participants,
    compute_fingerprints,
    match_participants,
    merge_tables,
)
from gardenpath.studies.format import SETTINGS_FILE, TABLES, Study
from gardenpath.studies.read import read_study
from gardenpath.studies.settings import read_settings
from gardenpath.studies.write import build_study, serialize_study

TABLE_FILES = {f"{table}.csv" for table in TABLES}
# With a suffix such as -2, a copy's name stays within the 64 characters of a study's name.
MAX_STEM_LENGTH = 60


def reject_conflict(store: ObjectStore, workspace: Snapshot, conflict: Conflict) -> Snapshot:
    """Raise an error that names what each side of `conflict` would lose. `workspace` is data/ as it is."""
    sides = (conflict.local, conflict.incoming)
    losses = [_describe_changed_files(conflict.base, files) for files in sides]
    # A version that is not a valid study is described by its files alone.
    with suppress(GardenpathError), _check_out_sides(store, workspace, conflict) as directories:
        for index, numbers in enumerate(compare_participants(*map(_read_optional_study, directories))):
            if numbers:
                noun = "participant" if len(numbers) == 1 else "participants"
                losses[index] = (
                    f"data of {len(numbers)} {noun} ({_format_ranges(numbers)}) and {losses[index]}"
                )
    if workspace.get(conflict.study, {}) == conflict.incoming:
        losses.reverse()
    raise GardenpathError(
        f"the study {conflict.study} was changed in two ways, and taking one version would lose the other. "
        f"One has {losses[0]}. The other has {losses[1]}. data/ is unchanged; `gardenpath merge` keeps both"
    )


class ConflictMerger:
    """Keeps both sides of each conflict: in one study if they are compatible, or else as two studies."""

    def __init__(
        self, store: ObjectStore, workspace: Snapshot, reserved_names: Collection[str], separate: bool
    ) -> None:
        """`reserved_names` are the studies that a copy must not replace. `separate` always makes a copy."""
        self.store, self.workspace, self.separate = store, workspace, separate
        self.reserved_names = set(reserved_names)
        # Each resolved study, mapped to the study that has its local participants afterwards.
        self.destinations: dict[str, str] = {}
        self.messages: list[str] = []
        self._studies_before: dict[str, Study] = {}

    def resolve_conflict(self, conflict: Conflict) -> Snapshot:
        study = conflict.study
        with suppress(GardenpathError):
            self._studies_before[study] = read_study(self.store.data_directory / study)
        self.destinations.setdefault(study, study)
        if not conflict.local or not conflict.incoming:
            self.messages.append(f"Kept {study}: one version removed it, but the other changed it")
            return {study: conflict.local or conflict.incoming}
        try:
            if self.separate:
                raise IncompatibleChangesError("--separate was given")
            merged = self._merge_files(conflict)
        except IncompatibleChangesError as reason:
            names = (f"{study[:MAX_STEM_LENGTH]}-{number}" for number in count(2))
            copy_name = next(name for name in names if name not in self.reserved_names)
            self.reserved_names.add(copy_name)
            if self.workspace.get(study) != conflict.incoming:
                self.destinations[study] = copy_name
            self.messages.append(
                f"Kept both versions of {study} as separate studies, because {reason}. The one that was "
                f"pulled is data/{study}, and the other is data/{copy_name}"
            )
            return {study: conflict.incoming, copy_name: conflict.local}
        self.messages.append(f"Merged both versions of {study}")
        return {study: merged}

    def finish_merge(self) -> None:
        """After data/ is written, update the participant keys to the new numbers and print the outcomes."""
        for study, before in self._studies_before.items():
            destination = self.store.data_directory / self.destinations[study]
            after = read_study(destination)
            numbers = match_participants(compute_fingerprints(before), compute_fingerprints(after))
            key = ParticipantKey(self.store.data_directory / study, before.tables)
            key.transfer_ids(destination, numbers, after.tables)
            if renumbered := {old: new for old, new in numbers.items() if old != new}:
                changes = ", ".join(f"{old} is now {new}" for old, new in renumbered.items())
                self.messages.append(f"In {destination.name}, participant {changes}")
        for message in self.messages:
            print(message, file=sys.stderr)

    def _merge_files(self, conflict: Conflict) -> StudyFiles:
        if "" in conflict.local | conflict.incoming:
            raise IncompatibleChangesError("it is a file, not a study")
        with _check_out_sides(self.store, self.workspace, conflict) as directories:
            merged = dict(conflict.incoming)
            changed_files = list_differences(conflict.base, conflict.local)
            for name in changed_files:
                if name not in TABLE_FILES:
                    merged[name] = self._merge_file(conflict, name, directories)
            try:
                studies = list(map(_read_optional_study, directories))
                settings_path = directories[0] / SETTINGS_FILE
                write_bytes(settings_path, self.store.read_object(merged[SETTINGS_FILE]))
                settings = read_settings(settings_path).model_dump(exclude_defaults=True)
                study = build_study(Path(conflict.study), settings, merge_tables(*studies))
            except GardenpathError as error:
                raise IncompatibleChangesError(f"together they are not a valid study ({error})") from error
        contents = serialize_study(study)
        for table in TABLES:
            # A table that the merge leaves as it was pulled keeps its bytes, and so its extra columns.
            if not study.tables[table].equals(studies[2].tables[table]):
                name = f"{table}.csv"
                if study.tables[table].equals(studies[1].tables[table]):
                    merged[name] = conflict.local.get(name, "")
                else:
                    merged[name] = self.store.add_object(contents[name]) if name in contents else ""
        return {name: file_hash for name, file_hash in merged.items() if file_hash}

    def _merge_file(self, conflict: Conflict, name: str, directories: Sequence[Path]) -> str:
        """Return the hash of the file `name`, which the local side changed, or "" if it is deleted."""
        base_hash, local_hash, incoming_hash = (files.get(name, "") for files in conflict[1:])
        if incoming_hash in (base_hash, local_hash):
            return local_hash
        base_path, local_path, incoming_path = (str(directory / name) for directory in directories)
        if not (
            text := run_git(directories[1], "merge-file", "--stdout", local_path, base_path, incoming_path)
        ):
            raise IncompatibleChangesError(f"both changed the same lines of {name}")
        return self.store.add_object(text.encode())


@contextmanager
def _check_out_sides(store: ObjectStore, workspace: Snapshot, conflict: Conflict) -> Iterator[list[Path]]:
    """Yield temporary directories with the base, local and incoming versions of the study."""
    store.add_workspace_files({conflict.study: workspace.get(conflict.study, {})})
    with TemporaryDirectory(prefix="gardenpath-") as temporary_directory:
        directories = [Path(temporary_directory, side, conflict.study) for side in Conflict._fields[1:]]
        for directory, files in zip(directories, conflict[1:], strict=True):
            store.fetch_objects(files.values())
            for name, file_hash in files.items():
                write_bytes(directory / name, store.read_object(file_hash))
        yield directories


def _read_optional_study(directory: Path) -> Study:
    return read_study(directory) if directory.exists() else build_study(directory, {}, {})


def _describe_changed_files(base: StudyFiles, files: StudyFiles) -> str:
    return (
        f"changes to {', '.join(list_differences(base, files)) or 'the file'}" if files else "no such study"
    )


def _format_ranges(numbers: Sequence[int]) -> str:
    """Format [1, 2, 3, 7] as "1-3, 7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
