"""The mapping from participant ids to participant numbers. It stays on this machine, and stores hashes."""

import hashlib
import json
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from gardenpath.atomic import write_bytes, write_json
from gardenpath.errors import GardenpathError
from gardenpath.studies.format import RESPONSE_TABLES

KEY_DIRECTORY = ".participant-keys"
# Another study's id s1 may be a list or a condition in this one.
MIN_FOREIGN_ID_LENGTH = 6


class ParticipantKey:
    """The key of the study in `study_directory`, restricted to the participants that `tables` contain."""

    def __init__(self, study_directory: Path, tables: Mapping[str, pl.DataFrame]) -> None:
        self.path = study_directory.parent.parent / KEY_DIRECTORY / f"{study_directory.name}.json"
        stored_key = _read_key(self.path) if self.path.exists() else {}
        self.salt = stored_key.get("salt") or secrets.token_hex(16)
        # The study may have been deleted, or checked out at another commit, since the key was written.
        fingerprints = _compute_fingerprints(tables) if stored_key else {}
        self.numbers_by_hash: dict[str, list[int]] = {}
        self.inactive_entries = []  # these may be valid on another branch
        for entry in stored_key.get("participants", []):
            if entry["mark"] in fingerprints.get(entry["number"], ()):
                self.numbers_by_hash.setdefault(entry["id"], []).append(entry["number"])
            else:
                self.inactive_entries.append(entry)

    def get_numbers(self, participant_id: str) -> list[int]:
        """Return the participants with this id: several, if each experimental list reused the same ids."""
        return self.numbers_by_hash.get(_hash_id(self.salt, participant_id), [])

    def get_all_numbers(self) -> set[int]:
        return {number for numbers in self.numbers_by_hash.values() for number in numbers}

    def add_id(self, participant_id: str, number: int) -> None:
        if number not in self.get_numbers(participant_id):
            self.numbers_by_hash.setdefault(_hash_id(self.salt, participant_id), []).append(number)

    def write_file(self, tables: Mapping[str, pl.DataFrame]) -> None:
        if not self.numbers_by_hash:
            return
        fingerprints = _compute_fingerprints(tables)
        entries = [
            {"id": id_hash, "number": number, "mark": fingerprints[number][0]}
            for id_hash, numbers in self.numbers_by_hash.items()
            for number in numbers
            if number in fingerprints
        ]
        write_bytes(self.path.parent / ".gitignore", b"*\n")
        write_json(self.path, {"salt": self.salt, "participants": entries + self.inactive_entries})

    def transfer_ids(
        self, study_directory: Path, new_numbers: Mapping[int, int], tables: Mapping[str, pl.DataFrame]
    ) -> None:
        """Save the ids as the key of `study_directory`, where `new_numbers` maps each number to its new one.

        The stored entries stay too, since they are valid again if an earlier commit is checked out.
        """
        path = self.path.with_stem(study_directory.name)
        is_same_study = path == self.path
        self.inactive_entries = _read_key(path)["participants"] if is_same_study and path.exists() else []
        moved_numbers = {old: new for old, new in new_numbers.items() if old != new or not is_same_study}
        self.numbers_by_hash = {
            id_hash: [moved_numbers[number] for number in numbers if number in moved_numbers]
            for id_hash, numbers in self.numbers_by_hash.items()
        }
        self.path = path
        self.write_file(tables)

    def load_id_matcher(self) -> Callable[[str], bool]:
        """Return a function that tests whether a text is an id in any of the repo's keys."""
        keys = []
        for path in sorted(self.path.parent.glob("*.json")):
            stored_key = _read_key(path)
            min_length = 0 if path == self.path else MIN_FOREIGN_ID_LENGTH
            keys.append(
                (min_length, stored_key["salt"], {entry["id"] for entry in stored_key["participants"]})
            )
        return lambda text: any(
            len(text) >= min_length and _hash_id(salt, text) in hashes for min_length, salt, hashes in keys
        )


def normalize_id(participant_id: str) -> str:
    return unicodedata.normalize("NFC", participant_id).casefold()


def _hash_id(salt: str, participant_id: str) -> str:
    return hashlib.sha256((salt + normalize_id(participant_id)).encode()).hexdigest()


def _read_key(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(encoding="utf-8"))
        entries = [{key: entry[key] for key in ("id", "number", "mark")} for entry in content["participants"]]
        return {"salt": str(content["salt"]), "participants": entries}
    except ValueError, KeyError, TypeError:
        raise GardenpathError(
            f"{path} is damaged; delete it, and participants will be matched by their data"
        ) from None


def _compute_fingerprints(tables: Mapping[str, pl.DataFrame]) -> dict[int, list[str]]:
    """Hash each participant's first rows in each table, to detect a number that has been reassigned."""
    fingerprints: dict[int, list[str]] = {}
    for name in RESPONSE_TABLES:
        rows = tables[name].drop("word", strict=False).with_row_index()
        indices = rows.group_by("participant").agg(pl.col("index").head(5)).drop_nulls()["index"].explode()
        texts: dict[int, str] = defaultdict(str)
        for row in rows[indices.drop_nulls()].drop("index").iter_rows(named=True):
            texts[row["participant"]] += repr(row)
        for number, text in texts.items():
            fingerprints.setdefault(number, []).append(hashlib.sha256(text.encode()).hexdigest()[:16])
    return fingerprints
