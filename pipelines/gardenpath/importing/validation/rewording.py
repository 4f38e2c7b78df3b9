"""Stored values are addressed by position, so the words at those positions must not change."""

import polars as pl
from rapidfuzz.distance import OSA

from gardenpath.errors import GardenpathError
from gardenpath.importing.sentence_text import UNKNOWN_WORD, normalize_text
from gardenpath.importing.study_builder import StudyBuilder, get_row_key
from gardenpath.studies.words import SENTENCE_KEY, split_sentences

UNIT_NAMES = {"word_index": "word", "region": "region"}


def validate_rewording(builder: StudyBuilder) -> None:
    """Raise if a stored value that this import doesn't supply again would belong to a different text."""
    old_sentences, stored_tables = builder.select_reworded_sentences(), builder.stored_study.tables
    if old_sentences.is_empty():
        return
    old_words = split_sentences(old_sentences)
    new_words = split_sentences(builder.sentences.join(old_sentences, on=SENTENCE_KEY, how="semi"))
    textless_readings = stored_tables["readings"].join(
        old_sentences.filter("text_missing"), SENTENCE_KEY, "semi"
    )
    _validate_textless_readings(textless_readings, new_words)
    for name in ("readings", "predictors", "entities"):
        rows = stored_tables[name]
        for batch in builder.batches[name]:
            rows = rows.join(batch.rows, on=get_row_key(name), how="anti", nulls_equal=True)
        for unit in (unit for unit in UNIT_NAMES if unit in rows.columns):
            key = [*SENTENCE_KEY, unit]
            old_texts, new_texts = (
                words.group_by(key, maintain_order=True).agg(pl.col("word").str.join(" "))
                for words in (old_words, new_words)
            )
            texts = old_texts.join(rows, on=key, how="semi").join(new_texts, on=key, how="left").sort(key)
            for item, condition, position, old_text, new_text in texts.iter_rows():
                if not _is_correction(old_text, new_text):
                    raise GardenpathError(
                        f"item {item} in condition {condition} has stored {name} for {UNIT_NAMES[unit]} "
                        f"{position}, {old_text!r}, which would now be "
                        f"{repr(new_text) if new_text else 'absent'}; give the new wording a separate item "
                        "or, if it is what participants read, delete the study's directory and add all "
                        "files again"
                    )


def _validate_textless_readings(readings: pl.DataFrame, new_words: pl.DataFrame) -> None:
    """Reject a first text for regions such as `critical` and `spillover`, which were stored as 1 and 2."""
    ranges = readings.group_by(SENTENCE_KEY).agg(first=pl.min("region"), last=pl.max("region")).drop_nulls()
    lengths = new_words.group_by(SENTENCE_KEY).agg(
        word_count=pl.max("word_index"), region_count=pl.n_unique("region")
    )
    last = pl.col("last")
    is_complete = (last == pl.col("word_count")) | ((last >= pl.col("region_count")) & (last > 1))
    partial_ranges = ranges.join(lengths, on=SENTENCE_KEY).filter(pl.col("first") == 1, ~is_complete)
    if 2 * partial_ranges.height > ranges.height:
        raise GardenpathError(
            "the study's times cover only some regions, and were stored without their sentences, so their "
            "positions are ambiguous; delete the study's directory, and add the items and the trials together"
        )


def _is_correction(old_text: str, new_text: str | None) -> bool:
    """Return whether `new_text` differs by at most a typo, or replaces unknown words."""
    if new_text is None or set(old_text.split()) == {UNKNOWN_WORD}:
        return new_text is not None
    old_text, new_text = (normalize_text(text).casefold() for text in (old_text, new_text))
    max_distance = 1 if len(old_text) > 3 else 0
    return OSA.distance(old_text, new_text) <= max_distance and len(old_text.split()) == len(new_text.split())
