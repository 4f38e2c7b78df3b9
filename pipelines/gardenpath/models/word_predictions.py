"""Word-level surprisal and entropy from a causal model."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gardenpath.models.alignment import get_word_start_mask, tokenize_words
from gardenpath.models.causal import predict_sequences
from gardenpath.models.loading import Model

BITS_PER_NAT = 1 / math.log(2)


class WordPredictions(NamedTuple):
    """The predictions for one text. Each attribute is an array with one value per word, in bits.

    A word that the tokenizer drops, such as a lone zero-width space, has NaN in every array. If the model has
    no start token, the first word has NaN in every array except `entropy_after`.

    Attributes:
        surprisal: The word's surprisal, with the leading-space correction.
        uncorrected_surprisal: The sum of the surprisals of the word's tokens.
        entropy_before: The entropy of the next-token distribution before the word's first token.
        entropy_after: The entropy of the next-token distribution after the word's last token.

    Example:
        # Inside a user-defined measure's score(model, texts):

        (predictions,) = gardenpath.predict_words(model, [["Otters", "swim."]])
        entropy_reduction = predictions.entropy_before - predictions.entropy_after
    """

    surprisal: np.ndarray
    uncorrected_surprisal: np.ndarray
    entropy_before: np.ndarray
    entropy_after: np.ndarray


def predict_words(model: Model, texts: Sequence[Sequence[str]], lead: str = "") -> list[WordPredictions]:
    """Compute the surprisal and entropy at each word of each text, for use in a user-defined measure.

    Surprisal has the leading-space correction (Pimentel and Meister 2024; Oh and Schuler 2024). The
    probability of a word's tokens excludes the event that the word ends there. Through the leading space, it
    includes the event that the previous word ended. So p(word) = p(tokens) * p(boundary after) / p(boundary
    before).

    Args:
        model: The causal model that gardenpath passes to the measure's `score` function.
        texts: The texts, each a list of words. A text that exceeds the model's context length is scored in
            windows that overlap by half.
        lead: A string to insert between the start token and the first word, such as a space. Its tokens count
            as part of the first word.

    Returns:
        One `WordPredictions` per text, in the order of `texts`.

    Raises:
        torch.OutOfMemoryError: If a batch with a single input does not fit in the accelerator's memory.

    Example:
        # In a repo's measures/entropy_after.py:

        import gardenpath
        def score(model, texts):
            return [words.entropy_after for words in gardenpath.predict_words(model, texts)]
    """
    aligned_texts = tokenize_words(model, texts, prefix=lead)
    is_word_start = get_word_start_mask(model).numpy()
    token_predictions = predict_sequences(model, [aligned.ids for aligned in aligned_texts])
    word_predictions = []
    for words, aligned, predictions in zip(texts, aligned_texts, token_predictions, strict=True):
        # Element i of `predictions` is the prediction before token i, and therefore after token i - 1.
        edges = np.searchsorted(aligned.word_indices, np.arange(len(words) + 1))
        starts, ends = edges[:-1], edges[1:]
        uncorrected = -np.bincount(aligned.word_indices, predictions.log_p_target[:-1], minlength=len(words))
        log_p_boundary_before = predictions.log_p_boundary[starts]
        if aligned.ids and not is_word_start[aligned.ids[0]]:
            log_p_boundary_before[0] = predictions.log_p_no_space[0]
        corrected = uncorrected - predictions.log_p_boundary[ends] + log_p_boundary_before
        nats = np.stack([corrected, uncorrected, predictions.entropy[starts], predictions.entropy[ends]])
        word_predictions.append(WordPredictions(*np.where(ends > starts, nats * BITS_PER_NAT, np.nan)))
    return word_predictions
