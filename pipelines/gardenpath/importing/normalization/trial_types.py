"""Grouping of trials by the sentence that they display, and reconstruction of that sentence."""

from collections import defaultdict
from collections.abc import Mapping

import polars as pl

from gardenpath.importing.schema import (
    HAS_WORD_TAGS,
    IS_TIMED,
    IS_UNTIMED,
    LABELLED_KIND,
    POSITION,
    REGION_LABELS,
    REGION_NAME,
    TRIAL_INDEX,
    TRIAL_TYPE,
    WORD_LABELS,
)
from gardenpath.importing.sentence_text import Segment, join_segments, normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.text import MAX_WORDS, REGION_MARK, split_words

WORD = pl.col("word")
TEXT_SCHEMA = dict.fromkeys(["sentence", REGION_LABELS, WORD_LABELS], pl.String()) | dict.fromkeys(
    [HAS_WORD_TAGS, "text_missing"], pl.Boolean()
)


def find_trial_types(
    table: SourceTable, factor_keys: list[str], has_critical_region: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return each trial's TRIAL_TYPE, and a row for each type with the columns of TEXT_SCHEMA.

    `has_critical_region` is whether the user specified one, which implies that the sentences have regions.
    """
    rows, trial_index = table.frame, pl.col(TRIAL_INDEX)
    message = f"the position exceeds {MAX_WORDS:,}"
    table.reject_rows(rows.select(ROW_NUMBER, POSITION), pl.col(POSITION) > MAX_WORDS, message)
    # A trial is represented by its first reading, if it has one.
    sorted_rows = rows.sort(IS_UNTIMED, maintain_order=True) if rows[IS_UNTIMED].any() else rows
    type_key = ["item", "condition", "sentence", LABELLED_KIND, *factor_keys]
    trials = sorted_rows.filter(trial_index.is_first_distinct()).sort(TRIAL_INDEX)
    trials = trials.with_columns(trial_index.first().over(type_key).alias(TRIAL_TYPE))
    readings = rows.select(TRIAL_INDEX, POSITION, WORD, REGION_NAME, IS_UNTIMED).filter(IS_TIMED)
    ambiguous_trials = trials
    if not table.is_trial_log:
        # Trials that are not from a log may lack words, so those of one type are pooled unless they disagree.
        segments = _select_segments(readings, trials)
        words = segments.filter(WORD != "").unique([TRIAL_TYPE, POSITION, "word"])
        conflicts = words.filter(pl.struct(TRIAL_TYPE, POSITION).is_duplicated())
        ambiguous_trials = trials.join(conflicts, on=TRIAL_TYPE, how="semi")
    if ambiguous_trials.height:
        ambiguous_readings = readings.join(
            ambiguous_trials, on=TRIAL_INDEX, how="semi", maintain_order="left"
        )
        texts = ambiguous_readings.group_by(TRIAL_INDEX).agg(_text=WORD.str.join("\t"))
        trials = trials.join(texts, on=TRIAL_INDEX, how="left", maintain_order="left")
        trials = trials.with_columns(trial_index.first().over(*type_key, "_text").alias(TRIAL_TYPE)).drop(
            "_text"
        )
        segments = _select_segments(readings, trials)
    types = trials.filter(pl.col(TRIAL_TYPE) == trial_index)
    texts = _reconstruct_texts(
        table, types, segments, has_critical_region or "critical_region" in table.headers
    )
    return trials.select(TRIAL_INDEX, TRIAL_TYPE), types.with_columns(texts)


def label_words(region_names: Mapping[int, str], sentence: str) -> list[Segment]:
    """Return a segment for each word of `sentence`. `region_names` maps positions to names."""
    words = enumerate(split_words(sentence), 1)
    return [Segment(position, word, region_names.get(position, "")) for position, word in words]


def _select_segments(readings: pl.DataFrame, trials: pl.DataFrame) -> pl.DataFrame:
    readings = readings.join(trials.select(TRIAL_INDEX, TRIAL_TYPE), on=TRIAL_INDEX, maintain_order="left")
    return readings.select(TRIAL_TYPE, POSITION, WORD, REGION_NAME).unique(maintain_order=True)


def _reconstruct_texts(
    table: SourceTable, types: pl.DataFrame, segment_rows: pl.DataFrame, has_critical_region: bool
) -> pl.DataFrame:
    segments_by_type: dict[int, dict[int, Segment]] = defaultdict(dict)
    for trial_type, position, word, name in segment_rows.sort(WORD == "", maintain_order=True).iter_rows():
        segments_by_type[trial_type].setdefault(
            position, Segment(position, word.replace(REGION_MARK, " "), name)
        )
    chunked_types = set(segment_rows.filter(WORD.str.contains(" "))[TRIAL_TYPE])
    has_words, has_names = ((segment_rows[key] != "").any() for key in ("word", REGION_NAME))
    if table.position_role == "region":
        is_all_by_region = has_critical_region or has_names or not has_words
    else:
        is_all_by_region = has_critical_region and not has_names
    # If many sentences were displayed in chunks, so was one whose chunks are all single words.
    is_all_by_region = is_all_by_region or 5 * len(chunked_types) > len(segments_by_type)
    texts = []
    for trial_type, logged_text in types.select(TRIAL_TYPE, "sentence").iter_rows():
        segments = list(segments_by_type[trial_type].values())
        is_by_region = is_all_by_region or trial_type in chunked_types
        names = {segment.position: segment.region_name for segment in segments}
        if logged_text and not is_by_region and not has_words:
            segments = label_words(names, logged_text)
        text, labels = join_segments(segments, is_by_region)
        is_complete = (
            bool(segments)
            and all(segment.text for segment in segments)
            and len(segments) == max(segments).position
        )
        if logged_text and (
            not is_complete
            or normalize_text(text) != normalize_text(logged_text)
            or REGION_MARK in logged_text
        ):
            text, labels, is_complete = logged_text, labels if is_by_region else "", True
        word_labels = REGION_MARK.join(
            names.get(position, "") for position in range(1, max(names, default=0) + 1)
        )
        texts.append((text, labels, word_labels, not is_by_region, None if is_complete else True))
    return pl.DataFrame(texts, schema=TEXT_SCHEMA, orient="row")
