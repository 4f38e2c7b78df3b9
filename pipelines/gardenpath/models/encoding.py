"""An encoder's outputs for a complete text: word vectors, or the start and end logits of an answer span."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from gardenpath.models.alignment import tokenize_words, validate_token_count
from gardenpath.models.batching import build_padded_inputs, pad_sequences, run_batched
from gardenpath.models.loading import Model


class SpanLogits(NamedTuple):
    """One value per token of the sentence. `offsets` are character offsets."""

    offsets: list[tuple[int, int]]
    start: np.ndarray
    end: np.ndarray


def compute_span_logits(model: Model, questions: list[str], sentences: list[str]) -> list[SpanLogits]:
    encoded = model.tokenizer(questions, sentences, split_special_tokens=True, return_offsets_mapping=True)
    sequences = encoded["input_ids"]
    for ids, sentence in zip(sequences, sentences, strict=True):
        validate_token_count(model, len(ids), sentence)

    def process_batch(batch: list[int]) -> list[SpanLogits]:
        inputs = build_padded_inputs([sequences[index] for index in batch], model.device)
        if "token_type_ids" in encoded:
            token_type_ids = [encoded["token_type_ids"][index] for index in batch]
            inputs["token_type_ids"] = pad_sequences(token_type_ids, model.device)
        output = model.network(**inputs)
        batch_logits = torch.stack([output.start_logits, output.end_logits], 1).float().cpu().numpy()
        results = []
        for index, logits in zip(batch, batch_logits, strict=True):
            positions = [
                position for position, segment in enumerate(encoded.sequence_ids(index)) if segment == 1
            ]
            offsets = [encoded["offset_mapping"][index][position] for position in positions]
            results.append(SpanLogits(offsets, *logits[:, positions]))
        return results

    return run_batched(process_batch, range(len(sequences)), list(map(len, sequences)), model.device)


def compute_word_vectors(
    model: Model, texts: Sequence[Sequence[str]], word_indices: Sequence[Sequence[int]]
) -> list[np.ndarray]:
    """Return an array of shape (layer, word, dimension) for each text, at its zero-based `word_indices`.

    A word's vector is the mean over its tokens, excluding leading and trailing punctuation.
    """
    aligned_texts = tokenize_words(model, texts, add_special_tokens=True)
    for aligned, words in zip(aligned_texts, texts, strict=True):
        validate_token_count(model, len(aligned.ids), " ".join(words))

    def process_batch(batch: list[int]) -> list[np.ndarray]:
        inputs = build_padded_inputs([aligned_texts[index].ids for index in batch], model.device)
        layers = torch.stack(model.network(**inputs, output_hidden_states=True).hidden_states, 1).float()
        vectors = []
        for index, hidden_states in zip(batch, layers, strict=True):
            aligned = aligned_texts[index]
            is_in_word = (aligned.word_indices == np.array(word_indices[index])[:, None]) & aligned.is_in_core
            pooling = torch.tensor(is_in_word / is_in_word.sum(1, keepdims=True).clip(1), dtype=torch.float32)
            vectors.append((pooling.to(model.device) @ hidden_states[:, : len(aligned.ids)]).cpu().numpy())
        return vectors

    lengths = [len(aligned.ids) for aligned in aligned_texts]
    return run_batched(process_batch, range(len(texts)), lengths, model.device)
