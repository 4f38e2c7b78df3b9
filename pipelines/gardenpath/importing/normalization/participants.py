"""Numbering of participants. They are matched by id, and by their data only if the key lacks the id."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.participant_key import normalize_id
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.format import RESPONSE_TABLES

# Two participants never share this many distinct times as well as most of their readings.
MIN_SHARED_TIMES = 5
# An id of this length is globally unique. Shorter ones, such as 1 or s01, may be reused in each list.
MIN_UNIQUE_ID_LENGTH = 12
PARTICIPANT = pl.col("participant")
# For each table, the column that names the measurement, the position columns and the value columns.
RESPONSE_COLUMNS = {
    "readings": ("measure", ["word_index", "region"], ["value"]),
    "answers": ("question", [], ["answer", "recorded_correct"]),
    "ratings": ("scale", [], ["rating"]),
}

type Tables = Mapping[str, pl.DataFrame]
# Maps an item, a condition, a measurement and a hash of the positions to a hash of the values.
type Profile = dict[tuple[str, str, str, int], int]


class Session(NamedTuple):
    """The rows of one participant id in one file or submission."""

    participant_id: str
    file_name: str
    table_index: int  # shared by the files that were concatenated into one table


class ProfileMatch(NamedTuple):
    """The agreement of two profiles. A greater tuple is a better match."""

    has_compatible_conditions: bool
    has_compatible_values: bool
    equal_value_count: int
    shared_sentence_count: int


def assign_participant_numbers(
    builder: StudyBuilder, sessions: Mapping[int, Session], new_tables: Tables, people: str | None
) -> dict[int, int]:
    """Map each session index to a participant number, and add the ids to the key. New numbers come last.

    In `new_tables`, `participant` is the session index. `people` is the value of --people.
    """
    stored_tables = {name: builder.tables[name].drop_nulls("participant") for name in RESPONSE_TABLES}
    stored_numbers = _list_participants(stored_tables)
    # Until the end, a negative number is a participant who is not in the study.
    numbers = _match_by_ids(builder, sessions, stored_tables, new_tables, people)
    if stored_numbers and people != "new" and any(number < 0 for number in numbers.values()):
        matches = _match_by_data(builder, numbers, stored_tables, new_tables, people)
        numbers = {index: matches.get(number, number) for index, number in numbers.items()}
    participants = list(dict.fromkeys(numbers.values()))
    if existing_count := sum(number > 0 for number in participants):
        builder.report.notes.append(
            f"{existing_count:,} of {len(participants):,} participants are in the study already (if they are "
            "other people, pass --people new)"
        )
    unused_numbers = itertools.count(max(stored_numbers, default=0) + 1)
    new_numbers = {number: next(unused_numbers) for number in participants if number < 0}
    numbers = {index: new_numbers.get(number, number) for index, number in numbers.items()}
    for index, session in sessions.items():
        builder.participant_key.add_id(session.participant_id, numbers[index])
    return numbers


def match_by_reading_times(old_readings: pl.DataFrame, new_readings: pl.DataFrame) -> dict[int, int]:
    """Map participants of `new_readings` to those of `old_readings` with whom they share most times."""
    key = ["measure", "item", "condition", "word_index", "region", "value"]
    old_times, new_times = (
        rows.filter(pl.col("value") > 1)
        .select("participant", *key)
        .with_columns(total=pl.len().over("participant"))
        for rows in (old_readings, new_readings)
    )
    pairs = (
        new_times.join(old_times, on=key, nulls_equal=True, suffix="_old")
        .group_by("participant", "participant_old", "total", "total_old")
        .agg(shared=pl.len(), distinct=pl.col("value").n_unique())
        .filter(
            pl.col("distinct") >= MIN_SHARED_TIMES,
            2 * pl.col("shared") > pl.min_horizontal("total", "total_old"),
        )
        .sort("shared", "participant_old", "participant", descending=[True, False, True])
    )
    matches: dict[int, int] = {}
    for new_number, old_number in pairs.select("participant", "participant_old").rows():
        if new_number not in matches and old_number not in matches.values():
            matches[new_number] = old_number
    return matches


def _match_by_ids(
    builder: StudyBuilder,
    sessions: Mapping[int, Session],
    stored_tables: Tables,
    new_tables: Tables,
    people: str | None,
) -> dict[int, int]:
    """Map each session to a stored number, or to a negative one that a new participant's sessions share."""
    ids = {index: normalize_id(session.participant_id) for index, session in sessions.items()}
    numbers_by_id = {
        ids[index]: []
        if people == "new"
        else list(builder.participant_key.get_numbers(session.participant_id))
        for index, session in sessions.items()
    }
    session_counts = Counter(ids.values())
    ambiguous_indices = [
        index for index in sessions if numbers_by_id[ids[index]] or session_counts[ids[index]] > 1
    ]
    session_profiles = _compute_profiles(new_tables, ambiguous_indices)
    profiles = _compute_profiles(
        stored_tables, [number for numbers in numbers_by_id.values() for number in numbers]
    )
    items = set(builder.experimental_sentences.select("item", "condition").rows())
    assignments: dict[int, int] = {}
    table_indices: dict[int, set[int]] = defaultdict(set)
    for index, session in sessions.items():
        matches = {
            number: _compare_profiles(session_profiles[index], profiles[number], items)
            for number in numbers_by_id[ids[index]]
            if people != "new" or session.table_index not in table_indices[number]
        }
        number = max(matches, key=matches.__getitem__, default=None)
        if number is not None and people != "same" and len(session.participant_id) < MIN_UNIQUE_ID_LENGTH:
            is_stored = number > 0 and session.table_index not in table_indices[number]
            if not _confirm_short_id(builder, session, matches[number], is_stored):
                number = None
        if number is None:
            number = -index - 1
            numbers_by_id[ids[index]].append(number)
        elif number < 0 and session.table_index in table_indices[number]:
            builder.report.notes.append(
                "an id that is in several files or submissions counts as one person (see --people)"
            )
        assignments[index] = number
        table_indices[number].add(session.table_index)
        profiles[number] = session_profiles[index] | profiles[number]
    return assignments


def _confirm_short_id(builder: StudyBuilder, session: Session, match: ProfileMatch, is_stored: bool) -> bool:
    """Return whether `session` belongs to the participant who has its id, and whose data gave `match`.

    `is_stored` is whether those data are from an earlier import, so that `session` may correct them.
    """
    if match.has_compatible_conditions and match.has_compatible_values:
        return True
    if match.has_compatible_conditions and is_stored:
        if not builder.allow_replace:
            raise GardenpathError(
                f"{session.file_name}: the study has different values for the same ids and sentences; pass "
                "--replace if this file corrects them, or --people new if it has other participants"
            )
        return True
    conflict = (
        "items in two conditions" if match.has_compatible_values else "the same sentences with other results"
    )
    builder.report.warnings.append(
        f"{session.file_name} repeats ids that have seen {conflict}, so they count as other people; "
        "if they are the same, pass --people same"
    )
    return False


def _match_by_data(
    builder: StudyBuilder,
    numbers: dict[int, int],
    stored_tables: Tables,
    new_tables: Tables,
    people: str | None,
) -> dict[int, int]:
    """Map negative `numbers` to the stored participants who have the same data."""
    new_tables = {
        name: rows.with_columns(PARTICIPANT.replace_strict(numbers)).filter(PARTICIPANT < 0)
        for name, rows in new_tables.items()
    }
    stored_tables = _exclude_participants(stored_tables, list(numbers.values()))
    matches = {}
    if "readings" in new_tables:
        matches = match_by_reading_times(stored_tables["readings"], new_tables["readings"])
    unkeyed_tables = _exclude_participants(
        stored_tables, [*builder.participant_key.get_all_numbers(), *matches.values()]
    )
    matches |= _match_by_responses(unkeyed_tables, _exclude_participants(new_tables, list(matches)), people)
    if not matches and all(number < 0 for number in numbers.values()):
        _reject_possible_later_session(unkeyed_tables, new_tables)
    return matches


def _match_by_responses(stored_tables: Tables, new_tables: Tables, people: str | None) -> dict[int, int]:
    """Match participants whose responses are all identical.

    Two participants may respond identically, so every participant of `stored_tables` must have a match.
    """
    stored_tables = {name: stored_tables[name] for name in new_tables}
    unmatched_numbers = defaultdict(list)
    for number, profile in sorted(
        _compute_profiles(stored_tables, _list_participants(stored_tables)).items()
    ):
        unmatched_numbers[frozenset(profile.items())].append(number)
    if not unmatched_numbers:
        return {}
    matches = {}
    for number, profile in sorted(
        _compute_profiles(new_tables, _list_participants(new_tables)).items(), reverse=True
    ):
        if candidates := unmatched_numbers[frozenset(profile.items())]:
            matches[number] = candidates.pop(0)
    if matches and any(unmatched_numbers.values()) and people != "same":
        raise GardenpathError(
            f"{len(matches)} participants gave the same responses as stored participants whose ids are not "
            "in this machine's key; pass --people same or --people new"
        )
    return matches


def _reject_possible_later_session(stored_tables: Tables, new_tables: Tables) -> None:
    """Reject data on other items or measures, which can't be matched but may be the same participants'."""
    stored_keys, new_keys = (
        {
            (measurement if name == "readings" else name, item)
            for name, rows in tables.items()
            for measurement, item in rows.select(RESPONSE_COLUMNS[name][0], "item").unique().rows()
        }
        for tables in (stored_tables, new_tables)
    )
    if stored_keys and 2 * len(new_keys & stored_keys) < len(new_keys):
        raise GardenpathError(
            "these may be further data of participants whose ids are not in this machine's key; add their "
            "earlier files in the same command, so that they are matched, or pass --people new"
        )


def _list_participants(tables: Tables) -> list[int]:
    return [number for rows in tables.values() for number in rows["participant"].unique()]


def _exclude_participants(tables: Tables, numbers: list[int]) -> Tables:
    return {name: rows.filter(~PARTICIPANT.is_in(numbers)) for name, rows in tables.items()}


def _compute_profiles(tables: Tables, numbers: list[int]) -> dict[int, Profile]:
    profiles: dict[int, Profile] = defaultdict(dict)
    for name, rows in tables.items() if numbers else ():
        measurement_key, position_keys, value_keys = RESPONSE_COLUMNS[name]
        trials = rows.filter(PARTICIPANT.is_in(numbers)).group_by(
            "participant", "item", "condition", measurement_key
        )
        hashes = trials.agg(
            position_hash=pl.struct(measurement_key, *position_keys).hash().bitwise_xor(),
            value_hash=pl.struct(*position_keys, *value_keys).hash().bitwise_xor(),
        )
        for number, item, condition, measurement, position_hash, value_hash in hashes.iter_rows():
            profiles[number][item, condition, measurement, position_hash] = value_hash
    return profiles


def _compare_profiles(first: Profile, second: Profile, items: set[tuple[str, str]]) -> ProfileMatch:
    first_sentences, second_sentences = ({key[:2] for key in profile} & items for profile in (first, second))
    comparisons = [value_hash == second[key] for key, value_hash in first.items() if key in second]
    # A Latin square presents each item once, and any second presentation is within the same session.
    repeated_items = {item for item, _ in first_sentences - second_sentences}
    repeated_items &= {item for item, _ in second_sentences - first_sentences}
    shared_count, equal_count = len(first_sentences & second_sentences), sum(comparisons)
    return ProfileMatch(
        len(repeated_items) <= shared_count,
        10 * equal_count >= 9 * len(comparisons),
        equal_count,
        shared_count,
    )
