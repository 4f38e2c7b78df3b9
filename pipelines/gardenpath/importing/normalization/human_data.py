"""Conversion of a table of trials to the study's readings, answers, ratings and trial order."""

from typing import NamedTuple

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text
from gardenpath.importing.normalization.matching import match_sentences
from gardenpath.importing.normalization.order import add_trial_order
from gardenpath.importing.normalization.participants import Session, assign_participant_numbers
from gardenpath.importing.normalization.positions import resolve_positions
from gardenpath.importing.normalization.readings import normalize_readings
from gardenpath.importing.normalization.redaction import Redactor
from gardenpath.importing.normalization.responses import normalize_responses
from gardenpath.importing.normalization.variables import add_variables, select_variable_columns
from gardenpath.importing.options import NormalizationOptions, TrialOptions
from gardenpath.importing.roles import MISSING_POSITION_MESSAGE, VALUE_ROLES
from gardenpath.importing.schema import (
    FILE_INDEX,
    HAS_TEXT,
    IS_SCORED,
    IS_TIMED,
    IS_UNTIMED,
    POSITION,
    SESSION_ID,
    SESSION_INDEX,
    TRIAL_INDEX,
)
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import RowBatch, StudyBuilder, get_row_key, has_duplicates
from gardenpath.studies.format import RESPONSE_TABLES, TRIAL_KEY
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.studies.words import SENTENCE_KEY
from gardenpath.text import REGION_MARK, split_regions, split_words

# Repeated rows are an error if they exceed both limits.
MAX_REPEAT_COUNT, MAX_REPEAT_PROPORTION = 20, 0.2
PARTICIPANT = pl.col("participant")


class TrialData(NamedTuple):
    """A table's rows, and the rows of study tables that they yield. `participant` is a session index."""

    table: SourceTable
    rows: pl.DataFrame
    frames: dict[str, pl.DataFrame]


def resolve_trials(builder: StudyBuilder, table: SourceTable, options: TrialOptions) -> RowBatch:
    """Match the rows of `table` to their sentences, and add the sentences that the study lacks."""
    has_means = "item" not in table.headers or "mean" in table.headers.get("value", "").casefold()
    if "participant" in table.headers:
        table.reject_rows(
            table.frame, PARTICIPANT == "", "the participant is empty; --where can exclude such rows"
        )
    elif table.headers.keys() & {"response", "correct", "trial"} or (len(table.files) > 1 and not has_means):
        raise GardenpathError(
            f"{table.name}: no column specifies the participant; pass --participant-from-file if each file "
            "is one participant's, or --column participant=NAME. Add files of means one at a time "
            f"{table.header_listing}"
        )
    if table.has_assumed_region and builder.sentences.filter(HAS_TEXT).height:
        raise GardenpathError(f"{table.name}: {MISSING_POSITION_MESSAGE} {table.header_listing}")
    rows = match_sentences(builder, table, options, allow_new=True)
    return RowBatch(table, _flag_trailing_questions(builder.sentences, table, rows))


def add_human_data(
    builder: StudyBuilder, batches: list[RowBatch], redactor: Redactor, options: NormalizationOptions
) -> None:
    """Add the results of `resolve_trials`. Participants are numbered once, across all `batches`."""
    sessions: list[Session] = []
    datasets = [
        _extract_data(builder, table, _index_sessions(table, rows, table_index, sessions), redactor, options)
        for table_index, (table, rows) in enumerate(batches)
    ]
    new_tables = {
        name: pl.concat(frames).drop_nulls("participant")
        for name in RESPONSE_TABLES
        if (frames := [data.frames[name] for data in datasets if name in data.frames])
    }
    # A session that ended after the consent form is not a participant.
    active_indices = {index for rows in new_tables.values() for index in rows["participant"].unique()}
    active_sessions = {
        index: session
        for index, session in enumerate(sessions)
        if index in active_indices or builder.participant_key.get_numbers(session.participant_id)
    }
    numbers = assign_participant_numbers(builder, active_sessions, new_tables, options.people)
    participant = PARTICIPANT.replace_strict(numbers, default=None, return_dtype=pl.Int32)
    for data in datasets:
        trials = _add_responses(builder, data, participant, options.repeats)
        if keys := select_variable_columns(data.table, options.keep):
            first_trials = trials.unique(TRIAL_KEY, keep="first")[TRIAL_INDEX].implode()
            rows = data.rows.filter(pl.col(TRIAL_INDEX).is_in(first_trials)).with_columns(participant)
            add_variables(builder, data.table, rows, keys, redactor)


def _add_responses(
    builder: StudyBuilder, data: TrialData, participant: pl.Expr, repeats: str | None
) -> pl.DataFrame:
    """Add `data.frames` and the trial order, and return the first row of each trial that was added."""
    table, trial_index = data.table, pl.col(TRIAL_INDEX)
    trials = data.rows.filter(trial_index.is_first_distinct()).with_columns(
        participant, PARTICIPANT.alias(SESSION_INDEX)
    )
    added_trials = []
    for name, rows in data.frames.items():
        if not repeats:
            _validate_repeats(builder, table, name, rows)
        rows = _select_first_attempts(builder, table, name, rows.with_columns(participant), trials, repeats)
        table.report.details.append(_describe_rows(name, rows))
        builder.add_rows(name, table, rows)
        added_trials.append(rows[TRIAL_INDEX].unique())
    if "participant" in table.headers:
        is_added = (
            trial_index.is_in(pl.concat(added_trials).implode())
            if added_trials
            else PARTICIPANT.is_not_null()
        )
        trials = trials.filter(is_added)
        is_contiguous = data.rows[TRIAL_INDEX].rle().len() == data.rows[TRIAL_INDEX].n_unique()
        add_trial_order(builder, table, trials, is_contiguous)
        _warn_about_reused_ids(builder, table, trials)
    return trials


def _flag_trailing_questions(sentences: pl.DataFrame, table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Treat a row after the end of the sentence as its question, if it is the trial's only scored row."""
    is_scored = pl.col(IS_SCORED)
    if not rows.select((is_scored & IS_TIMED).any() & ~is_scored.all()).item():
        return rows
    is_by_region = table.position_role == "region"
    lengths = [
        len(split_regions(text) if is_by_region and REGION_MARK in text else split_words(text))
        for text in sentences["sentence"]
    ]
    lookup = sentences.select(*SENTENCE_KEY, _length=pl.Series(lengths))
    rows = rows.join(lookup, on=SENTENCE_KEY, how="left", maintain_order="left")
    is_question = (
        is_scored & (pl.col("_length") < pl.col(POSITION)) & (is_scored.sum().over(TRIAL_INDEX) == 1)
    )
    return rows.with_columns(pl.col(IS_UNTIMED) | is_question.fill_null(False)).drop("_length")


def _index_sessions(
    table: SourceTable, rows: pl.DataFrame, table_index: int, sessions: list[Session]
) -> pl.DataFrame:
    """Append the table's sessions to `sessions`, and replace each participant id with its index there."""
    if "participant" not in table.headers:
        return rows.with_columns(participant=pl.lit(None, pl.Int32))
    table.mark_used("participant")
    keys = rows.select(key for key in (FILE_INDEX, "participant", SESSION_ID) if key in rows.columns)
    lookup = keys.unique(maintain_order=True).with_row_index("index", len(sessions))
    for file_index, participant_id in lookup.select(FILE_INDEX, "participant").rows():
        sessions.append(Session(participant_id, table.files[file_index].name, table_index))
    return rows.with_columns(
        participant=keys.join(lookup, on=keys.columns, maintain_order="left")["index"].cast(pl.Int32)
    )


def _extract_data(
    builder: StudyBuilder,
    table: SourceTable,
    rows: pl.DataFrame,
    redactor: Redactor,
    options: NormalizationOptions,
) -> TrialData:
    frames = {}
    timed_rows = rows.filter(IS_TIMED) if rows[IS_UNTIMED].any() else rows
    if timed_rows.height and table.headers.keys() & VALUE_ROLES:
        timed_rows = resolve_positions(builder, table, timed_rows, options.trials)
        frames["readings"] = normalize_readings(table, timed_rows, options.values)
    # In a maze, `correct` scores each word.
    is_maze = "readings" in frames and "maze" in frames["readings"]["measure"]
    if is_maze:
        table.mark_used("correct")
    if "participant" in table.headers:
        response_rows = rows.filter(IS_UNTIMED) if is_maze and "question" not in table.headers else rows
        frames |= normalize_responses(builder, table, response_rows, redactor, options.answers)
    if table.position_role:
        has_no_response = (get_text(rows, "response", "answer") == "") & (get_text(rows, "rating") == "")
        table.drop_rows(
            rows, ~IS_TIMED & ~pl.col(IS_SCORED) & has_no_response, "rows with no reading and no response"
        )
    frames = {name: frame for name, frame in frames.items() if frame.height}
    if not frames and not select_variable_columns(table, options.keep):
        counts = table.report.dropped_rows.most_common(6)
        reasons = "".join(f"; left out {count:,} {reason}" for reason, count in counts if count)
        raise GardenpathError(
            f"{table.name}: has no reading times, ratings or answers that can be scored{reasons}"
        )
    return TrialData(table, rows, frames)


def _validate_repeats(builder: StudyBuilder, table: SourceTable, table_name: str, rows: pl.DataFrame) -> None:
    """Reject many repeated trials, which more probably mean that the item or the condition was misread."""
    key = get_row_key(table_name)
    if "participant" not in table.headers or not has_duplicates(rows, key):
        return
    item_rows = rows.join(builder.experimental_sentences, on=SENTENCE_KEY, how="semi", maintain_order="left")
    repeats = item_rows.filter(~pl.struct(key).is_first_distinct())
    if repeats.height > max(MAX_REPEAT_COUNT, MAX_REPEAT_PROPORTION * item_rows.height):
        row = repeats.row(0, named=True)
        raise table.create_error(
            row[ROW_NUMBER],
            f"the participant already has a trial of item {row['item']} in condition {row['condition']}, and "
            f"{repeats.height / item_rows.height:.0%} of the {table_name} are such repeats; name the columns "
            "that distinguish trials with --column item=NAME or --column condition=NAME, or pass --repeats "
            f"first to keep only the first {table.header_listing}",
        )


def _select_first_attempts(
    builder: StudyBuilder,
    table: SourceTable,
    table_name: str,
    rows: pl.DataFrame,
    trials: pl.DataFrame,
    repeats: str | None,
) -> pl.DataFrame:
    """Drop a participant's later trials of a sentence, in which its garden path is no longer new."""
    key = get_row_key(table_name)
    if not has_duplicates(rows, key):
        return rows
    content = pl.struct(
        column for column in rows.columns if column not in (ROW_NUMBER, FILE_INDEX, TRIAL_INDEX)
    )
    rows = table.drop_rows(rows, ~content.is_first_distinct(), f"{table_name} that repeat others exactly")
    is_repeat = ~pl.struct(key).is_first_distinct()
    if table_name == "readings":
        # Except in a log, only another file or trial number distinguishes a repeat from an unmapped column.
        attempt = pl.struct(FILE_INDEX, get_text(trials, "trial").alias("trial")).hash()
        attempts = trials.select(
            TRIAL_INDEX, _attempt=TRIAL_INDEX if table.is_trial_log or repeats else attempt
        )
        rows = rows.join(attempts, on=TRIAL_INDEX, maintain_order="left")
        rows = rows.with_columns(_is_later=pl.col("_attempt") != pl.col("_attempt").first().over(key))
        is_repeat = pl.col("_is_later").any().over(TRIAL_INDEX)
    if count := rows.select(is_repeat.sum()).item():
        builder.report.warnings.append(
            f"{table.name}: left out {count:,} {table_name} that repeat a participant's trial"
        )
    return rows.filter(~is_repeat).drop("_attempt", "_is_later", strict=False)


def _warn_about_reused_ids(builder: StudyBuilder, table: SourceTable, trials: pl.DataFrame) -> None:
    """Warn if most participants have the same items in several experimental lists."""
    for key in table.headers.keys() & ({"list", "group", "version"} - builder.factors.keys()):
        item_trials = trials.join(builder.experimental_sentences, on=SENTENCE_KEY, how="semi")
        if item_trials.select((pl.col(key).n_unique().over(PARTICIPANT, "item") > 1).mean() > 0.5).item():
            id_header, header = table.headers["participant"], table.headers[key]
            builder.report.warnings.append(
                f"{table.name}: an id has seen the same items in more than one {header}; if each {header} "
                f"numbers its readers anew, add the file with --column participant={header}+{id_header}"
            )


def _describe_rows(table_name: str, rows: pl.DataFrame) -> str:
    description = f"{rows.height:,} {table_name}"
    if key := {"readings": "measure", "ratings": "scale"}.get(table_name):
        description += f" ({', '.join(rows[key].unique(maintain_order=True))})"
    if participant_count := rows["participant"].drop_nulls().n_unique():
        return f"{description} of {participant_count:,} participants"
    if rows["item"].is_null().all():
        return f"{description} as condition means"
    return f"{description} as item means (for one person's, pass --participant-from-file)"
