"""Conversion of a table that has roles to one row per time. Several readers share these heuristics."""

from collections.abc import Set
from dataclasses import replace

import polars as pl

from gardenpath.importing.cells import get_text, is_missing
from gardenpath.importing.columns import find_columns
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.layouts.lists import NUMBER_LIST, unnest_times
from gardenpath.importing.readers.layouts.wide import unpivot_columns, unpivot_positions
from gardenpath.importing.roles import MEASURES, POSITION_ROLES, RESPONSE_ROLES, VALUE_ROLES, get_role
from gardenpath.importing.schema import FILE_INDEX, IS_SCORED, IS_UNTIMED
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import normalize_header

MAX_REGION_NAMES = 20
SAMPLE_ROW_COUNT = 1_000


def convert_to_long(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Return a row for each time, whether the table has its times in rows, in columns or in lists."""
    if predictor_keys := find_columns(table, options.predictors):
        predictors = {normalize_header(table.headers[key]): {"value": key} for key in predictor_keys}
        return unpivot_columns(table, "predictor", predictors)
    # If the user has named the measures, the times in another file are those of its questions.
    measure_roles = MEASURES.keys() & map(get_role, options.columns) or VALUE_ROLES
    is_critical_only = options.columns.get("region") == "critical" and table.headers.keys() & measure_roles
    if is_critical_only and not table.position_role:
        return _assign_critical_region(table)
    if (
        "value" in table.headers
        and table.frame["value"].head(SAMPLE_ROW_COUNT).str.contains(NUMBER_LIST).any()
    ):
        table = unnest_times(table)
    if _has_words_as_sentences(table):
        table = table.rename_column("sentence", "word")
    if table.position_role == "region" and _has_region_tags(table):
        return _enumerate_words(table)
    if table.position_role:
        return extract_answer_rows(table)
    if "word" in table.headers and table.headers.keys() & VALUE_ROLES:
        rows = table.frame
        if "item" in table.headers and rows["word"].n_unique() <= min(
            MAX_REGION_NAMES, rows["item"].n_unique()
        ):
            # With so few distinct values, the column contains labels such as Verb, and not words.
            return table.rename_column("word", "region")
        return _enumerate_words(table)
    table = unpivot_positions(table, options.regions)
    if table.position_role or not _has_one_reading_per_trial(table, measure_roles):
        return table
    table.report.details.append("each trial has one reading, which is taken for the critical region's")
    return replace(_assign_critical_region(table), has_assumed_region=True)


def extract_answer_rows(table: SourceTable) -> SourceTable:
    """Read Linger's layout, in which the row at position ? has a response as word and a score as region."""
    if not {"word", "region"} <= table.headers.keys() or table.headers.keys() & {
        "response",
        "answer",
        "correct",
    }:
        return table
    is_answer, word = get_text(table.frame, "word_index") == pl.lit("?"), pl.col("word")
    if not table.frame.select(is_answer.any()).item():
        return table
    # Linger puts a typed answer in braces, and always scores it as correct.
    rows = table.frame.with_columns(
        response=pl.when(is_answer).then(word.str.strip_chars("{} ")).otherwise(pl.lit("")),
        correct=pl.when(is_answer & ~word.str.contains(r"^\{.*\}$")).then("region").otherwise(pl.lit("")),
    )
    return table.replace_frame(rows, response=table.headers["word"], correct=table.headers["region"])


def _assign_critical_region(table: SourceTable) -> SourceTable:
    return table.replace_frame(table.frame.with_columns(region=pl.lit("critical")), region="region")


def _has_one_reading_per_trial(table: SourceTable, measure_roles: Set[str]) -> bool:
    roles = table.headers.keys()
    if not {"participant", "item"} <= roles or "sentence" in roles or not roles & measure_roles:
        return False
    # Beside a response, a time without a measure may be the response time.
    if not roles & MEASURES.keys() and (roles & RESPONSE_ROLES or IS_SCORED in table.frame.columns):
        return False
    key = [role for role in ("participant", "item", "condition") if role in roles]
    return table.frame.n_unique([FILE_INDEX, *key]) > 0.9 * table.frame.height


def _has_region_tags(table: SourceTable) -> bool:
    """Return whether each row is a word, and `region` is missing for some words or shared by several."""
    if "word" not in table.headers:
        return False
    word, region = pl.col("word"), pl.col("region")
    rows = table.frame.head(SAMPLE_ROW_COUNT).filter(word != "")
    has_no_new_region = is_missing(region) | (region == region.shift())
    is_same_trial = pl.all_horizontal(
        get_text(rows, key) == get_text(rows, key).shift() for key in ("participant", "item")
    )
    is_tagged = (has_no_new_region & is_same_trial & (word != word.shift())).mean() > 0.2
    return bool(rows.select(is_tagged & (word.str.contains(" ").mean() < 0.05)).item())


def _has_words_as_sentences(table: SourceTable) -> bool:
    """Return whether `sentence` changes between the rows of a trial, as a `stimulus` column of words does."""
    roles, rows = table.headers.keys(), table.frame.head(SAMPLE_ROW_COUNT)
    if "word" in roles or not {"sentence", "item"} <= roles or not roles & {"value", *POSITION_ROLES}:
        return False
    trial = pl.struct(get_text(rows, key).alias(key) for key in ("participant", "item", "condition"))
    trial = pl.col("item") if table.position_role else trial
    is_changed = pl.col("sentence") != pl.col("sentence").shift()
    changes = rows.select(is_changed.filter(trial == trial.shift())).to_series()
    has_long_trials = 3 * len(changes) >= 2 * rows.height
    return 2 * changes.sum() >= max(len(changes), 1) and bool(table.position_role or has_long_trials)


def _enumerate_words(table: SourceTable) -> SourceTable:
    rows = table.frame
    trial_roles = ("participant", "item", "condition", "sentence", "trial")
    trial = pl.struct(FILE_INDEX, *(get_text(rows, role).alias(role) for role in trial_roles))
    is_word = pl.col("word") != ""
    position = is_word.cum_sum().over(trial.rle_id()).cast(pl.String)
    table.report.details.append("words are numbered in the order of their rows")
    rows = rows.with_columns((~is_word).alias(IS_UNTIMED), word_index=position)
    return table.replace_frame(rows, word_index="word_index")
