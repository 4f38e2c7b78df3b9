"""The input and output tables of a measure that processes complete texts and returns one value per word."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from gardenpath.measures.base import MeasureSettings
from gardenpath.store.shards import Tables

TEXT_WORD_COUNT = pl.concat_str("context", pl.col("parts").list.join(" ")).str.count_matches(" ") + 2


def select_texts(_relations: Tables, sentences: pl.DataFrame, _settings: MeasureSettings) -> Tables:
    """Group `sentences` into texts: passages or single sentences. `part` is the index within the text."""
    standalone_id = pl.when(pl.col("passage").is_null()).then("sentence_id").alias("standalone_id")
    texts = sentences.group_by("study", "passage", standalone_id, maintain_order=True).agg(
        pl.col("context").first(), "sentence_id", part=pl.int_range(pl.len()), parts="sentence"
    )
    return {"texts": texts.explode("sentence_id", "part").select("sentence_id", "part", "context", "parts")}


def split_texts(rows: pl.DataFrame) -> tuple[list[list[str]], list[int]]:
    """Return each text's words, and the number of leading context words, which are input but not scored."""
    contexts = [context.split() for context in rows["context"]]
    texts = [
        context + " ".join(parts).split()
        for context, parts in zip(contexts, rows["parts"].to_list(), strict=True)
    ]
    return texts, list(map(len, contexts))


def build_word_table(rows: pl.DataFrame, columns: Mapping[str, np.ndarray]) -> pl.DataFrame:
    """Return one row per scored word. `columns` have those words' values in order. NaN becomes null."""
    words = (
        rows.select("key", "parts", part=pl.int_ranges(pl.col("parts").list.len()))
        .explode("parts", "part")
        .select("key", "part", word_index=pl.int_ranges(1, pl.col("parts").str.count_matches(" ") + 2))
        .explode("word_index")
    )
    return words.with_columns(pl.Series(name, values, nan_to_null=True) for name, values in columns.items())
