"""Aligns a tokenizer's tokens with whitespace-separated words."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from gardenpath.errors import GardenpathError
from gardenpath.models.loading import Model

# A word without its leading and trailing punctuation.
WORD_CORE = re.compile(r"\w(?:\S*\w)?")
SPACE_MARKERS = ("Ġ", "▁")


class AlignedTokens(NamedTuple):
    ids: list[int]
    # The zero-based word index of each token, or -1 for a special token that the tokenizer added.
    word_indices: np.ndarray
    # Whether the token overlaps its word's WORD_CORE.
    is_in_core: np.ndarray


def tokenize_words(
    model: Model, texts: Sequence[Sequence[str]], add_special_tokens: bool = False, prefix: str = ""
) -> list[AlignedTokens]:
    """Tokenize `texts`, which are lists of words, with `prefix` before the first word.

    Words are normalized to NFC. The name of a special token, such as '[MASK]', is tokenized as ordinary text.
    """
    if not texts:
        return []
    normalized_texts = [[unicodedata.normalize("NFC", word) for word in words] for words in texts]
    encoded = model.tokenizer(
        [prefix + " ".join(words) for words in normalized_texts],
        add_special_tokens=add_special_tokens,
        split_special_tokens=True,
        return_offsets_mapping=True,
        return_special_tokens_mask=True,
        return_attention_mask=False,
    )
    aligned_texts = []
    for row, words in enumerate(normalized_texts):
        starts, ends = np.array(encoded["offset_mapping"][row], dtype=int).reshape(-1, 2).T - len(prefix)
        word_ends = np.cumsum([len(word) + 1 for word in words]) - 1
        word_starts = np.append(0, word_ends[:-1] + 1)
        # A token belongs to the word that contains its last character, and a bare space to the next word.
        last_characters = np.maximum(starts, ends - 1)
        word_indices = np.searchsorted(word_ends, last_characters, side="right").clip(max=len(words) - 1)
        core_spans = np.array([find_core_span(word) for word in words]) + word_starts[:, None]
        is_in_core = (starts < core_spans[word_indices, 1]) & (ends > core_spans[word_indices, 0])
        is_special = np.array(encoded["special_tokens_mask"][row], dtype=bool)
        word_indices = np.where(is_special, -1, word_indices)
        aligned_texts.append(AlignedTokens(encoded["input_ids"][row], word_indices, is_in_core & ~is_special))
    return aligned_texts


def find_core_span(word: str) -> tuple[int, int]:
    """Return the start and end offsets of `word` without its leading and trailing punctuation."""
    core = WORD_CORE.search(word)
    return core.span() if core else (0, len(word))


def validate_token_count(model: Model, token_count: int, text: str) -> None:
    if token_count > model.context_length:
        raise GardenpathError(
            f"{text[:40]!r}... has {token_count} tokens, "
            f"which exceeds the context length {model.context_length} of model {model.name}"
        )


def get_vocabulary(model: Model) -> list[str]:
    """Return the token of each output logit. Logits that only pad the vocabulary have an empty string."""
    if "vocabulary" not in model.cache:
        tokens = [""] * model.network.get_output_embeddings().weight.shape[0]
        for token, token_id in model.tokenizer.get_vocab().items():
            if token_id < len(tokens):
                tokens[token_id] = token
        model.cache["vocabulary"] = tokens
    return model.cache["vocabulary"]


def get_word_start_mask(model: Model) -> torch.Tensor:
    """Return a boolean mask over the vocabulary, true for the tokens that follow a space.

    It is all true for a tokenizer that marks the ends of words instead.
    """
    if "word_start_mask" not in model.cache:
        tokens = get_vocabulary(model)
        is_word_start = [token.startswith(SPACE_MARKERS) for token in tokens]
        if sum(is_word_start) < len(tokens) / 100:
            is_word_start = [not token.startswith("##") for token in tokens]
        model.cache["word_start_mask"] = torch.tensor(is_word_start)
    return model.cache["word_start_mask"]
