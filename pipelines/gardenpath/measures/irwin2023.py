"""Activations as computed by Irwin et al.'s released code, which loads any checkpoint as a BERT model."""

from functools import lru_cache
from typing import TYPE_CHECKING

import polars as pl

from gardenpath.jobs.steps import step
from gardenpath.measures import activations
from gardenpath.models.hub import Checkpoint
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.models.loading import Model

BERT_TOKENIZER = "google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594"


@lru_cache(maxsize=1)
def load_as_bert(checkpoint: Checkpoint) -> Model:
    """Reproduce the released bug: RoBERTa's weights have other names, so they stay randomly initialized."""
    from gardenpath.models.loading import build_model

    return build_model(checkpoint, "BertModel", *BERT_TOKENIZER)[0]


@step(version=activations.VERSION, storage_key=activations.STORAGE_KEY, loader=load_as_bert)
def compute_activations(model: Model, sentences: pl.DataFrame) -> Tables:
    return activations.compute_activations(model, sentences)
