"""The hidden-state vector of each word in each layer."""

from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.models.loading import Model

VERSION = 1
STORAGE_KEY = StorageKey("extract", first_version_hash="72ffc8f6b7b58a8b67e7")


@step(version=VERSION, storage_key=STORAGE_KEY)
def compute_activations(model: Model, sentences: pl.DataFrame) -> Tables:
    """Return the vectors at each sentence's `word_index`, sorted by layer so that one layer can be read."""
    from gardenpath.models.encoding import compute_word_vectors

    texts = [sentence.split() for sentence in sentences["sentence"]]
    word_indices = [[index - 1 for index in indices] for indices in sentences["word_index"].to_list()]
    vectors = np.concatenate(compute_word_vectors(model, texts, word_indices), axis=1)
    words = sentences.select("key", "word_index").explode("word_index")
    layers = [
        words.with_columns(layer=pl.lit(layer), vector=pl.Series(rows)) for layer, rows in enumerate(vectors)
    ]
    return {"activations": pl.concat(layers)}
