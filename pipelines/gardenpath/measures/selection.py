"""Selects the questions, sentences and word spans that measures take as inputs."""

import hashlib
import zlib

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.measures.base import PrefixSettings
from gardenpath.store.shards import Tables

# The cost of a parse-based measure is quadratic in the sentence length.
MAX_PARSED_WORDS = 100
FILLER_WORD_COUNT_RANGE = (6, 20)


def select_questions(relations: Tables, sentences: pl.DataFrame, kind: str) -> pl.DataFrame:
    return relations["questions"].filter(kind=kind).join(sentences, on="sentence_id", maintain_order="left")


def select_experimental_sentences(sentences: pl.DataFrame) -> pl.DataFrame:
    """Return the experimental sentences for a parse-based measure, with one noise stream per item."""
    experimental = sentences.filter(kind="experimental")
    too_long = experimental.filter(pl.col("word_count") > MAX_PARSED_WORDS)
    if not too_long.is_empty():
        study, item, word_count = too_long.select("study", "item", "word_count").row(0)
        raise GardenpathError(
            f"study {study}, item {item}: {word_count} words; "
            f"parse-based measures accept at most {MAX_PARSED_WORDS} words per sentence"
        )
    return add_noise_streams(experimental, pl.col("item"))


def select_word_spans(relations: Tables, sentences: pl.DataFrame, settings: PrefixSettings) -> Tables:
    """Select the experimental sentences and a sample of fillers, with the first and last word to measure."""
    spans = (
        relations["words"]
        .filter("in_effect_span")
        .group_by("sentence_id")
        .agg(start=(pl.min("word_index") - settings.words_before).clip(1), end=pl.max("word_index"))
    )
    if isinstance(settings.critical_words_only, bool):
        is_restricted_study = pl.lit(settings.critical_words_only)
    else:
        is_restricted_study = pl.col("study").is_in(settings.critical_words_only)
    is_restricted = is_restricted_study & pl.col("end").is_not_null()
    # A filler's item may be an entire story, or have the same id as an experimental item.
    fillers = add_noise_streams(_sample_fillers(sentences, settings.filler_words), pl.col("sentence"))
    selected = pl.concat([select_experimental_sentences(sentences), fillers])
    return {
        "sentences": selected.join(spans, on="sentence_id", how="left", maintain_order="left").select(
            "sentence_id",
            "context",
            "sentence",
            "stream",
            first_word=pl.when(is_restricted).then("start").otherwise(1),
            last_word=pl.when(is_restricted).then("end").otherwise("word_count"),
        )
    }


def add_noise_streams(sentences: pl.DataFrame, item: pl.Expr) -> pl.DataFrame:
    """Add a `stream` of sampling noise per `item`, so that an item's equal prefixes get equal samples."""
    streams = [zlib.crc32(name.encode()) for name in sentences.select(item).to_series()]
    return sentences.with_columns(stream=pl.Series(streams, dtype=pl.Int64))


def _sample_fillers(sentences: pl.DataFrame, max_words_per_study: int) -> pl.DataFrame:
    """Sample fillers in the order of their hashes, so that a larger sample contains a smaller one."""
    fillers = sentences.filter(pl.col("word_count").is_between(*FILLER_WORD_COUNT_RANGE), kind="filler")
    digests = pl.Series(
        [hashlib.sha256(text.encode()).hexdigest() for text in fillers["sentence"]], dtype=pl.String
    )
    cumulative_words = pl.col("word_count").cum_sum().over("study")
    return fillers[digests.arg_sort()].filter(cumulative_words <= max_words_per_study)
