"""Completes a prefix with a masked model, using one mask token per remaining word of the sentence."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

import torch

from gardenpath.models.alignment import (
    SPACE_MARKERS,
    get_vocabulary,
    get_word_start_mask,
    tokenize_words,
    validate_token_count,
)
from gardenpath.models.loading import Model
from gardenpath.models.masked import MaskedText, map_mask_logits
from gardenpath.models.sampling import TokenSamples, sample_from_distribution, sample_from_rows

type FillStrategy = Literal["independent", "zipped", "left_to_right"]


class Prefix(NamedTuple):
    # Includes the words of the context.
    words: tuple[str, ...]
    missing_word_count: int
    noise_stream: int


class Completions(NamedTuple):
    endings: list[str]
    weights: list[float]


class _SampleGroup(NamedTuple):
    """The samples of one text that have drawn the same tokens so far."""

    text_index: int
    sample_indices: list[int]
    remaining_mask_count: int


def complete_prefixes(
    model: Model,
    prefixes: Sequence[Prefix],
    sample_count: int,
    strategy: FillStrategy,
    add_full_stop: bool,
    seed: int,
) -> list[Completions]:
    """Return `sample_count` endings for each prefix, made of single-token alphabetic words."""
    texts = _append_masks(model, prefixes, add_full_stop)
    streams = [prefix.noise_stream for prefix in prefixes]
    token_words = _get_token_words(model)
    penalty = torch.tensor([0.0 if word else -torch.inf for word in token_words], device=model.device)

    def fill_masks(text_index: int, logits: torch.Tensor) -> TokenSamples:
        if strategy == "zipped":
            return _zip_top_tokens(logits + penalty, sample_count)
        return _sample_independently(logits + penalty, sample_count, seed, streams[text_index])

    if strategy == "left_to_right":
        samples = _sample_left_to_right(model, texts, streams, penalty, sample_count, seed)
    else:
        samples = map_mask_logits(model, texts, fill_masks)
    suffix = "." if add_full_stop else ""
    return [
        Completions(
            [" ".join(token_words[token] for token in tokens) + suffix for tokens in sequences], weights
        )
        for sequences, weights in samples
    ]


def _sample_independently(logits: torch.Tensor, sample_count: int, seed: int, stream: int) -> TokenSamples:
    # Positions count from the end of the sentence, so a word's noise is constant as the prefix grows.
    draws = [
        sample_from_distribution(row, seed, len(logits) - mask_index, sample_count, stream)
        for mask_index, row in enumerate(logits)
    ]
    return TokenSamples(torch.stack(draws, 1).tolist(), [1.0] * sample_count)


def _zip_top_tokens(logits: torch.Tensor, sample_count: int) -> TokenSamples:
    """Build the nth completion from every mask's nth best token, weighted by the sigmoids of the logits."""
    top_logits, top_tokens = logits.topk(sample_count)
    weights = torch.nn.functional.logsigmoid(top_logits).sum(0).softmax(0)
    return TokenSamples(top_tokens.T.tolist(), weights.tolist())


def _sample_left_to_right(
    model: Model,
    texts: list[MaskedText],
    streams: list[int],
    penalty: torch.Tensor,
    sample_count: int,
    seed: int,
) -> list[TokenSamples]:
    """Fill one mask per forward pass. Samples that are identical so far share the pass."""

    def sample_group(groups: list[_SampleGroup], group_index: int, logits: torch.Tensor) -> list[int]:
        text_index, sample_indices, position = groups[group_index]
        indices, stream = torch.tensor(sample_indices), torch.tensor(streams[text_index])
        return sample_from_rows(logits + penalty, seed, position, sample_count, indices, stream).tolist()

    sequences: list[list[list[int]]] = [[[] for _ in range(sample_count)] for _ in texts]
    for mask_index in range(max(len(text.positions) for text in texts)):
        inputs, groups = [], []
        for text_index, (tokens, positions) in enumerate(texts):
            if mask_index >= len(positions):
                continue
            indices_by_tokens = defaultdict(list)
            for sample_index, sequence in enumerate(sequences[text_index]):
                indices_by_tokens[tuple(sequence)].append(sample_index)
            position = positions[mask_index]
            for sampled_tokens, sample_indices in indices_by_tokens.items():
                filled_tokens = [*tokens[: positions[0]], *sampled_tokens, *tokens[position:]]
                inputs.append(MaskedText(filled_tokens, [position]))
                groups.append(_SampleGroup(text_index, sample_indices, len(positions) - mask_index))
        draws = map_mask_logits(model, inputs, partial(sample_group, groups))
        for group, next_tokens in zip(groups, draws, strict=True):
            for sample_index, token in zip(group.sample_indices, next_tokens, strict=True):
                sequences[group.text_index][sample_index].append(token)
    return [TokenSamples(text_sequences, [1.0] * sample_count) for text_sequences in sequences]


def _append_masks(model: Model, prefixes: Sequence[Prefix], add_full_stop: bool) -> list[MaskedText]:
    """Insert the mask tokens after each prefix's last word, before the closing special tokens."""
    suffix = [model.tokenizer.convert_tokens_to_ids(".")] if add_full_stop else []
    aligned_texts = tokenize_words(model, [prefix.words for prefix in prefixes], add_special_tokens=True)
    texts = []
    for prefix, aligned in zip(prefixes, aligned_texts, strict=True):
        end = len(aligned.ids) - int((aligned.word_indices[::-1] >= 0).argmax())
        masks = [model.tokenizer.mask_token_id] * prefix.missing_word_count
        tokens = [*aligned.ids[:end], *masks, *suffix, *aligned.ids[end:]]
        validate_token_count(model, len(tokens), " ".join(prefix.words))
        texts.append(MaskedText(tokens, range(end, end + len(masks))))
    return texts


def _get_token_words(model: Model) -> list[str]:
    """Return each token's text if it is a complete alphabetic word, and otherwise an empty string."""
    if "token_words" not in model.cache:
        decode_tokens = model.tokenizer.convert_tokens_to_string
        words = []
        for token, is_word_start in zip(
            get_vocabulary(model), get_word_start_mask(model).tolist(), strict=True
        ):
            word = decode_tokens([token]).strip() if token.startswith(SPACE_MARKERS) else token
            words.append(word if is_word_start and word.isalpha() else "")
        model.cache["token_words"] = words
    return model.cache["token_words"]
