"""Grouping of rows into trials: which rows belong together, which are readings, and at which positions."""

import re
from collections.abc import Sequence

import polars as pl

from gardenpath.importing.cells import MISSING_VALUES, get_flag, get_text, is_missing, parse_boolean
from gardenpath.importing.normalization.region_names import order_named_regions
from gardenpath.importing.options import TrialOptions
from gardenpath.importing.schema import (
    DISPLAY_INDEX,
    FILE_INDEX,
    IS_ENUMERATED,
    IS_RELATIVE,
    IS_SCORED,
    IS_TIMED,
    IS_UNTIMED,
    LABELLED_KIND,
    POSITION,
    REGION_NAME,
    TRIAL_ID,
    TRIAL_INDEX,
)
from gardenpath.importing.sentence_text import NUMBERED_LABEL, normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER

QUESTION_POSITION = re.compile(r"(?i)\?|q|quest(ion)?|answer")
# R2 is the second region, but N2 is the second noun.
POSITION_PREFIXES = {"", "r", "reg", "region", "roi", "ia", "aoi", "s", "seg", "segment", "chunk"}
POSITION_PREFIXES |= {"w", "word", "p", "pos"}


def group_trials(
    table: SourceTable, factor_keys: Sequence[str], sentences: pl.DataFrame, options: TrialOptions
) -> SourceTable:
    """Add TRIAL_INDEX, IS_UNTIMED, IS_SCORED, POSITION and REGION_NAME.

    `factor_keys` are further columns that identify a sentence, and `sentences` are those of the study.
    """
    rows, unit = table.frame, table.position_role
    rows = rows.with_columns(
        *(get_text(rows, role).alias(role) for role in ("item", "condition", "sentence", "word")),
        (get_flag(rows, IS_UNTIMED) if unit else pl.repeat(True, pl.len())).alias(IS_UNTIMED),
        pl.lit(None, pl.Int32).alias(POSITION),
        pl.lit("").alias(REGION_NAME),
        parse_boolean(get_text(rows, "correct")).is_not_null().alias(IS_SCORED),
    )
    label_keys = dict.fromkeys(("item", "condition", "participant", *factor_keys))
    rows = rows.with_columns(_normalize_unicode(rows[key]) for key in label_keys if key in rows.columns)
    trial_key = [FILE_INDEX, "item", "condition", LABELLED_KIND, *factor_keys]
    if "participant" in table.headers:
        trial_key.append("participant")
    if unit:
        rows = _parse_positions(table, rows, unit, trial_key, options)
    if table.is_trial_log:
        return table.replace_frame(_join_displays(table, _index_trials(rows, [TRIAL_ID]), sentences))
    if unit:
        is_unused = ~IS_TIMED & (pl.concat_str("item", "condition", "sentence") == "") & ~pl.col(IS_SCORED)
        rows = table.drop_rows(rows, is_unused, "rows with no item and no reading")
    # A question's row may omit the sentence.
    if "sentence" in table.headers and ("item" not in table.headers or rows[IS_UNTIMED].n_unique() == 1):
        trial_key.append("sentence")
    rows = _index_trials(rows, trial_key)
    return table.replace_frame(_split_repeated_trials(table, rows) if unit else rows)


def _normalize_unicode(labels: pl.Series) -> pl.Series:
    is_ascii = labels.str.len_bytes().sum() == labels.str.len_chars().sum()
    return labels if is_ascii else labels.str.normalize()


def _index_trials(rows: pl.DataFrame, key: list[str]) -> pl.DataFrame:
    """Set TRIAL_INDEX to the index of the first row that has the same `key`."""
    trial_index = pl.col("_index").first().over(list(dict.fromkeys(key)))
    return rows.with_row_index("_index").with_columns(trial_index.alias(TRIAL_INDEX)).drop("_index")


def _parse_positions(
    table: SourceTable, rows: pl.DataFrame, unit: str, trial_key: list[str], options: TrialOptions
) -> pl.DataFrame:
    """Set POSITION from the column `unit`, which contains numbers, offsets or region names."""
    label = pl.col(unit)
    labels = rows.filter(IS_TIMED)[unit].unique(maintain_order=True).to_list()
    question_labels = [text for text in labels if QUESTION_POSITION.fullmatch(text)]
    labels = [
        text for text in labels if text not in question_labels and text.casefold() not in MISSING_VALUES
    ]
    is_question = label.is_in(question_labels) | (pl.col(IS_SCORED) & ~label.is_in(labels))
    rows = rows.with_columns(pl.col(IS_UNTIMED) | is_question)
    rows = table.drop_rows(rows, IS_TIMED & ~label.is_in(labels), f"rows with no {table.headers[unit]}")
    matches = {text: match for text in labels if (match := re.match(NUMBERED_LABEL, text))}
    unnumbered_labels = [text for text in labels if text not in matches]
    prefixes = {text[: match.start(1)].casefold().strip(" _") for text, match in matches.items()}
    has_names = unnumbered_labels or len(prefixes) > 1 or not prefixes <= POSITION_PREFIXES
    if unnumbered_labels and all(re.fullmatch(r"[-+]?[0-9]{1,3}", text) for text in labels):
        table.report.details.append("positions count from the critical one, which is 0")
        positions = {text: int(text) - min(0, *map(int, labels)) + 1 for text in labels}
        region_names = {text: "critical" if int(text) == 0 else f"at {text}" for text in labels}
        rows = rows.with_columns(
            label.replace_strict(positions, default=None, return_dtype=pl.Int32).alias(POSITION),
            label.replace(region_names).alias(REGION_NAME),
            pl.lit(True).alias(IS_RELATIVE),
        )
    elif unit == "region" and has_names and not any(re.match(r"[-+.]?[0-9]", text) for text in labels):
        rows = order_named_regions(
            table, rows, [TRIAL_ID] if table.is_trial_log else trial_key, options.items.regions
        )
        rows = rows.with_columns(label.alias(REGION_NAME), pl.lit(True).alias(IS_RELATIVE))
    else:
        message = f"{unit} is {{{unit}}}, not a non-negative integer"
        table.reject_rows(rows, IS_TIMED & label.is_in(unnumbered_labels), message)
        positions = {text: int(match[1]) for text, match in matches.items()}
        rows = rows.with_columns(
            label.replace_strict(positions, default=None, return_dtype=pl.Int32).alias(POSITION)
        )
        if unit == "word_index" and "region" in table.headers:
            region_name = pl.when(is_missing(pl.col("region"))).then(pl.lit("")).otherwise("region")
            rows = rows.with_columns(region_name.alias(REGION_NAME))
        rows = _make_one_based(table, _flag_question_words(table, rows, trial_key), options.count_from)
    return rows.with_columns(pl.when(IS_TIMED).then(POSITION))


def _flag_question_words(table: SourceTable, rows: pl.DataFrame, trial_key: list[str]) -> pl.DataFrame:
    """Treat a trial's last word as its question if it is one, and no other word has a score or a space."""
    word, is_scored, position = pl.col("word"), pl.col(IS_SCORED), pl.col(POSITION)
    has_question_text = word.str.contains(r"\S \S.*\?$|\w{3}？$")
    if table.is_trial_log or "word" not in table.headers or not rows.select(has_question_text.any()).item():
        return rows
    is_only_score = is_scored & (is_scored.sum().over(trial_key) == 1)
    is_distinctive = is_only_score | ~(word.str.contains(" ") & ~has_question_text).any()
    is_last = position.max().over(trial_key) == position
    is_question = pl.lit(rows.select(has_question_text & is_distinctive & is_last).to_series())
    if "question" not in table.headers:
        rows = rows.with_columns(question=pl.when(is_question).then(word).otherwise(pl.lit("")))
    return rows.with_columns(pl.col(IS_UNTIMED) | is_question)


def _make_one_based(table: SourceTable, rows: pl.DataFrame, count_from: int | None) -> pl.DataFrame:
    """Make POSITION count from 1. If `count_from` is None, infer the file's first position."""
    position = pl.when(IS_TIMED).then(POSITION)
    is_zero = position == 0
    if count_from is not None:
        # Times that a reader enumerated start at 1 already.
        if rows.select(get_flag(rows, IS_ENUMERATED).any()).item():
            count_from = 1
        rows = rows.with_columns(pl.lit(False).alias(IS_ENUMERATED))
    if count_from == 1:
        return table.drop_rows(rows, is_zero, "rows at position 0")
    if count_from is None and rows.select(position.min()).item() != 0:
        return rows
    has_words = rows.select((pl.col("word") != "").any()).item()
    is_blank = is_zero & pl.col("word").str.contains(r"^[\s_+-]*$")
    if count_from is None and has_words and rows.select(is_blank.sum() == is_zero.sum()).item():
        return table.drop_rows(rows, is_blank, "rows of the empty screen before a sentence")
    table.report.details.append("positions count from 0")
    is_zero_based = (
        pl.lit(True) if count_from == 0 or "measure" not in rows.columns else is_zero.any().over("measure")
    )
    # Without words, only the sentences' lengths can confirm that 0 is the first word.
    is_unconfirmed = get_flag(rows, IS_ENUMERATED) | (count_from is None and not has_words)
    return rows.with_columns(
        pl.col(POSITION) + is_zero_based.cast(pl.Int32), is_unconfirmed.alias(IS_ENUMERATED)
    )


def _split_repeated_trials(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Start a new trial where the positions restart: a repetition, or a sentence with the same labels."""
    series_key = [TRIAL_INDEX, *(key for key in ("measure", "predictor") if key in rows.columns)]
    position = pl.col(POSITION)
    if rows.select(
        IS_TIMED.sum() == pl.struct(*series_key, position).hash().filter(IS_TIMED).n_unique()
    ).item():
        return rows
    content = pl.struct(key for key in rows.columns if key != ROW_NUMBER)
    rows = table.drop_rows(rows, ~content.is_first_distinct(), "rows that repeat another exactly")
    is_restart = (position.shift().forward_fill() >= position).fill_null(False)
    rows = rows.with_columns(
        _repetition=is_restart.cum_sum().over(series_key),
        _first_row=pl.col(ROW_NUMBER).first().over(*series_key, position),
    )
    # Only a participant can repeat a trial, and only from its first position.
    is_partial = position.min().over(*series_key, "_repetition") > position.min().over(series_key)
    invalid_rows = rows.filter(is_partial | ("participant" not in table.headers))
    duplicates = rows.filter(IS_TIMED, pl.col(ROW_NUMBER) != pl.col("_first_row"))
    if (duplicates := duplicates.join(invalid_rows, on=ROW_NUMBER, how="semi")).height:
        row_number, first_row_number = duplicates.select(ROW_NUMBER, "_first_row").row(0)
        raise table.create_duplicate_error(row_number, first_row_number, "item, condition and position")
    return _index_trials(rows, [TRIAL_INDEX, "_repetition"]).drop("_repetition", "_first_row")


def _join_displays(table: SourceTable, rows: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Join a trial's displays into one sentence, and drop any that `sentences` show to be its context."""
    if DISPLAY_INDEX not in rows.columns:
        return rows
    display_key = [TRIAL_INDEX, DISPLAY_INDEX]
    displays = rows.filter(IS_TIMED).group_by(display_key, maintain_order=True)
    texts = displays.agg(pl.col("word").str.join(" "), length=pl.col(POSITION).max())
    if texts[TRIAL_INDEX].is_unique().all():
        return rows
    text = pl.col("word").replace({text: normalize_text(text) for text in texts["word"].unique()})
    is_sentence, is_listed_context = (
        text.is_in(list(map(normalize_text, sentences[role].drop_nulls())))
        for role in ("sentence", "context")
    )
    texts = texts.with_columns(
        _is_context=~is_sentence & (is_listed_context | is_sentence.any().over(TRIAL_INDEX))
    )
    length = pl.when("_is_context").then(0).otherwise("length")
    offsets = texts.select(*display_key, "_is_context", _offset=length.cum_sum().over(TRIAL_INDEX) - length)
    rows = rows.join(offsets, on=display_key, how="left", maintain_order="left")
    rows = table.drop_rows(rows, pl.col("_is_context") & IS_TIMED, "readings of contexts")
    return rows.with_columns((pl.col(POSITION) + pl.col("_offset")).cast(pl.Int32)).drop(
        "_is_context", "_offset"
    )
