"""Word surprisal and entropy under a causal model, and pseudo-surprisal under a masked model."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import CausalSettings, Measure, Predictor
from gardenpath.measures.texts import TEXT_WORD_COUNT, build_word_table, select_texts, split_texts
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.models.loading import Model

FIRST_VERSION_HASH = "ad8dd7d4b64b3d4fa76e"
BY_PRODUCTS = ("uncorrected_surprisal", "entropy")


class Settings(CausalSettings):
    # Some published values were computed with a space between the start token and the first word.
    space_before_first_word: bool = False


def run_measure(job: Job, settings: Settings) -> None:
    texts = job.inputs["texts"]
    if job.checkpoint.head == "causal":
        bound_step = partial(compute_surprisal, prefix=" " if settings.space_before_first_word else "")
        results = job.run_model("surprisal", texts, bound_step, TEXT_WORD_COUNT)
    else:
        results = job.run_model("surprisal", texts, compute_pseudo_surprisal, TEXT_WORD_COUNT**2)
    job.publish_results(results)


@step(version=1, storage_key=StorageKey("causal_surprisal", {"prefix": "lead"}, FIRST_VERSION_HASH))
def compute_surprisal(model: Model, rows: pl.DataFrame, prefix: str) -> Tables:
    """Score each word, with `prefix` inserted between the start token and the first word."""
    from gardenpath.models.word_predictions import predict_words

    texts, context_lengths = split_texts(rows)
    values = [
        np.stack(predictions)[:, context_length:]
        for predictions, context_length in zip(
            predict_words(model, texts, prefix), context_lengths, strict=True
        )
    ]
    surprisal, uncorrected_surprisal, entropy, _ = np.hstack(values)
    columns = {
        "surprisal_bits": surprisal,
        "uncorrected_surprisal_bits": uncorrected_surprisal,
        "entropy_bits": entropy,
    }
    return {"word_surprisals": build_word_table(rows, columns)}


@step(version=1, storage_key=StorageKey("pseudo_surprisal", first_version_hash=FIRST_VERSION_HASH))
def compute_pseudo_surprisal(model: Model, rows: pl.DataFrame) -> Tables:
    """Mask each token together with the later tokens of its word (Kauf and Ivanova 2023)."""
    from gardenpath.models.alignment import tokenize_words
    from gardenpath.models.masked import MaskedText, map_mask_logits, truncate_around_mask
    from gardenpath.models.word_predictions import BITS_PER_NAT

    sentences = [
        (context.split(), part.split())
        for context, parts in rows.select("context", "parts").rows()
        for part in parts
    ]
    texts = [context + words for context, words in sentences]
    aligned_texts = tokenize_words(model, texts, add_special_tokens=True)
    masked_texts, targets, output_indices, word_count = [], [], [], 0
    for (context, words), (ids, word_indices, _) in zip(sentences, aligned_texts, strict=True):
        for position in np.flatnonzero(word_indices >= len(context)).tolist():
            tokens = np.array(ids)
            tokens[position:][word_indices[position:] == word_indices[position]] = (
                model.tokenizer.mask_token_id
            )
            masked_texts.append(truncate_around_mask(model, MaskedText(tokens.tolist(), [position])))
            targets.append(ids[position])
            output_indices.append(word_count + word_indices[position] - len(context))
        word_count += len(words)
    token_nats = map_mask_logits(
        model, masked_texts, lambda index, logits: -logits[0].log_softmax(0)[targets[index]].item()
    )
    token_counts = np.bincount(output_indices, minlength=word_count)
    word_nats = np.where(token_counts, np.bincount(output_indices, token_nats, word_count), np.nan)
    return {"word_surprisals": build_word_table(rows, {"pseudo_surprisal_bits": word_nats * BITS_PER_NAT})}


MEASURE = Measure(
    heads=("causal", "masked"),
    settings=Settings,
    select=select_texts,
    run=run_measure,
    steps=[compute_surprisal, compute_pseudo_surprisal],
    predictors={
        name: Predictor("word_surprisals", f"{name}_bits", "bits", is_by_product=name in BY_PRODUCTS)
        for name in ("surprisal", "pseudo_surprisal", *BY_PRODUCTS)
    },
    first_version_hash=FIRST_VERSION_HASH,
)
