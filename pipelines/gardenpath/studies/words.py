"""Splits a study's sentences into words, with their indexes and regions."""

import polars as pl

from gardenpath.text import split_regions

SENTENCE_KEY = ["item", "condition"]
WORD_SCHEMA = {
    "item": pl.String,
    "condition": pl.String,
    "word_index": pl.Int32,
    "word": pl.String,
    "region": pl.Int32,
}


def split_sentences(sentences: pl.DataFrame) -> pl.DataFrame:
    """Return a row for each word, in reading order. `word_index` and `region` start at 1."""
    rows = []
    for item, condition, sentence in sentences.select(*SENTENCE_KEY, "sentence").iter_rows():
        regions = enumerate(split_regions(sentence), start=1)
        words = ((word, region) for region, region_words in regions for word in region_words)
        rows += [
            (item, condition, index, word, region) for index, (word, region) in enumerate(words, start=1)
        ]
    return pl.DataFrame(rows, schema=WORD_SCHEMA, orient="row")
