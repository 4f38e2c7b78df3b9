"""Combines two versions of one study that were changed independently."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import polars as pl

from gardenpath.importing.normalization.participants import match_by_reading_times
from gardenpath.studies.format import RESPONSE_TABLES, TABLES, Study

PARTICIPANT = pl.col("participant")
PARTICIPANT_TABLES = [name for name, table in TABLES.items() if "participant" in table.columns]

# For each table in which a participant has rows, a hash of those rows without the participant's number.
type Fingerprint = frozenset[tuple[str, int]]


class IncompatibleChangesError(Exception):
    """The two versions cannot be one study. The message is the reason."""


class ParticipantChanges(NamedTuple):
    """The numbers of the participants that one version has, and the other lacks or has with other rows."""

    local: list[int]
    incoming: list[int]


def compute_fingerprints(study: Study) -> dict[int, Fingerprint]:
    """Map each participant's number to their data. Two clones can give one number to different people."""
    table_hashes: dict[int, set[tuple[str, int]]] = {}
    for name in PARTICIPANT_TABLES:
        row_hash = pl.struct(pl.exclude("participant", "word")).hash()
        hashes = study.tables[name].drop_nulls("participant").group_by("participant").agg(row_hash.sort())
        for number, row_hashes in hashes.iter_rows():
            table_hashes.setdefault(number, set()).add((name, hash(tuple(row_hashes))))
    return {number: frozenset(table_hashes[number]) for number in sorted(table_hashes)}


def match_participants(
    source: Mapping[int, Fingerprint], target: Mapping[int, Fingerprint]
) -> dict[int, int]:
    """Pair the numbers in `source` with those in `target` that have equal data, equal numbers first."""
    matches = {number: number for number in source if source[number] == target.get(number)}
    unmatched: dict[Fingerprint, list[int]] = {}
    for number in sorted(target.keys() - matches.keys()):
        unmatched.setdefault(target[number], []).append(number)
    for number, fingerprint in source.items():
        if number not in matches and unmatched.get(fingerprint):
            matches[number] = unmatched[fingerprint].pop(0)
    return matches


def compare_participants(base: Study, local: Study, incoming: Study) -> ParticipantChanges:
    """Return the participants whose new data would be lost if the other version were taken alone."""
    base_prints, local_prints, incoming_prints = map(compute_fingerprints, (base, local, incoming))

    def list_unique(side: dict[int, Fingerprint], other: dict[int, Fingerprint]) -> list[int]:
        added = _subtract_participants(side, base_prints)
        return list(_subtract_participants(added, _subtract_participants(other, base_prints)))

    return ParticipantChanges(
        list_unique(local_prints, incoming_prints), list_unique(incoming_prints, local_prints)
    )


def merge_tables(base: Study, local: Study, incoming: Study) -> dict[str, pl.DataFrame]:
    """Return the tables with both sides' changes. Incoming participants keep their numbers.

    Raises:
        IncompatibleChangesError: Both sides changed the same row or participant.
    """
    incoming_numbers, local_numbers = _merge_participants(base, local, incoming)
    tables = {}
    for name in TABLES:
        sides = [study.tables[name] for study in (base, local, incoming)]
        if name in PARTICIPANT_TABLES:
            local_rows = sides[1].filter(PARTICIPANT.is_in(list(local_numbers)))
            tables[name] = pl.concat(
                [
                    _merge_rows(name, *(rows.filter(PARTICIPANT.is_null()) for rows in sides)),
                    sides[2].filter(PARTICIPANT.is_in(incoming_numbers)),
                    local_rows.with_columns(PARTICIPANT.replace(local_numbers)),
                ]
            )
        else:
            tables[name] = _merge_rows(name, *sides)
    return tables


def _subtract_participants(
    first: Mapping[int, Fingerprint], second: Mapping[int, Fingerprint]
) -> dict[int, Fingerprint]:
    matches = match_participants(first, second)
    return {number: fingerprint for number, fingerprint in first.items() if number not in matches}


def _merge_participants(base: Study, local: Study, incoming: Study) -> tuple[list[int], dict[int, int]]:
    """Return the incoming numbers to keep, and the new number of each local participant to add."""
    base_prints, local_prints, incoming_prints = map(compute_fingerprints, (base, local, incoming))
    changes = compare_participants(base, local, incoming)
    locally_removed = _subtract_participants(base_prints, local_prints)
    if changes.local and changes.incoming:
        if changed_twice := sorted(
            locally_removed.keys() & _subtract_participants(base_prints, incoming_prints).keys()
        ):
            raise IncompatibleChangesError(f"both changed the data of participant {changed_twice[0]}")
        _validate_distinct(local, incoming, local_prints, incoming_prints, changes)
        shared = _subtract_participants(local_prints, base_prints).keys() - set(changes.local)
        if any("readings" not in dict(local_prints[number]) for number in shared):
            raise IncompatibleChangesError(
                "some new participants have equal responses in both, and may or may not be the same people"
            )
    dropped = match_participants(locally_removed, incoming_prints).values()
    incoming_numbers = [number for number in incoming_prints if number not in dropped]
    next_number = 1 + max([*local_prints, *incoming_prints], default=0)
    colliding = [number for number in changes.local if number in incoming_numbers]
    local_numbers = {number: number for number in changes.local}
    local_numbers |= {number: next_number + offset for offset, number in enumerate(colliding)}
    final_numbers = match_participants(local_prints, incoming_prints) | local_numbers
    for number in local.settings.analysis.exclusions.participants:
        if final_numbers.get(number, number) != number:
            raise IncompatibleChangesError(
                f"the plan excludes participant {number}, whose number would change"
            )
    return incoming_numbers, local_numbers


def _validate_distinct(
    local: Study,
    incoming: Study,
    local_prints: Mapping[int, Fingerprint],
    incoming_prints: Mapping[int, Fingerprint],
    changes: ParticipantChanges,
) -> None:
    """Reject a participant whom both sides imported, with different rows. A merge would count them twice."""

    def count_responses(prints: Mapping[int, Fingerprint], numbers: list[int]) -> Counter[Fingerprint]:
        return Counter(frozenset(part for part in prints[n] if part[0] in RESPONSE_TABLES) for n in numbers)

    has_equal_responses = count_responses(local_prints, changes.local) & count_responses(
        incoming_prints, changes.incoming
    )
    if has_equal_responses or match_by_reading_times(
        incoming.tables["readings"].filter(PARTICIPANT.is_in(changes.incoming)),
        local.tables["readings"].filter(PARTICIPANT.is_in(changes.local)),
    ):
        raise IncompatibleChangesError("both imported the same participant, with different rows")


def _merge_rows(table: str, base: pl.DataFrame, local: pl.DataFrame, incoming: pl.DataFrame) -> pl.DataFrame:
    """Merge, by the table's key, rows that belong to no participant."""
    if local.equals(base) or local.equals(incoming):
        return incoming
    if incoming.equals(base):
        return local
    key_columns = TABLES[table].key

    def index_rows(rows: pl.DataFrame) -> dict[tuple, dict[str, Any]]:
        return {
            tuple(row[column] for column in key_columns): {
                column: value for column, value in row.items() if value is not None
            }
            for row in rows.iter_rows(named=True)
        }

    base_rows, local_rows, merged = map(index_rows, (base, local, incoming))
    for key in base_rows | local_rows:
        if local_rows.get(key) not in (base_rows.get(key), merged.get(key)):
            if merged.get(key) != base_rows.get(key):
                description = ", ".join(str(value) for value in key if value is not None)
                raise IncompatibleChangesError(f"both changed the row ({description}) of {table}.csv")
            merged[key] = local_rows.get(key, {})
    rows = pl.DataFrame([row for row in merged.values() if row], schema={**local.schema, **incoming.schema})
    return rows.select(name for name in rows.columns if name in incoming.columns or rows[name].count())
