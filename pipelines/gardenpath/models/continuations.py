"""Continues a prefix with a causal model, up to a token limit or the end of the sentence.

A prefix may have a guide: another text, from whose next-token distribution every second sample draws its
first token. This importance sampling reaches continuations that are rare after the prefix, and the weights
restore the prefix's probabilities.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import torch

from gardenpath.models.alignment import get_word_start_mask, tokenize_words, validate_token_count
from gardenpath.models.batching import build_padded_inputs, run_batched
from gardenpath.models.completions import Completions
from gardenpath.models.loading import Model
from gardenpath.models.sampling import TokenSamples, sample_from_rows

SENTENCE_END = re.compile(r"[.!?][\"'”’)]*$")
PROSE_TOKEN = re.compile(r" ?(?:[^\W_]|['’,.!?-])*")
# A decoding step processes one token per sample, but also holds the sample's key-value cache in memory.
BATCH_TOKENS_PER_SAMPLE = 2
# The logits of this many samples stay in the CPU cache while noise is added.
CPU_BLOCK_ROWS = 8


class SamplingOptions(NamedTuple):
    sample_count: int
    max_new_tokens: int
    seed: int
    # Whether the first token may be a comma or full stop, as if the reader had not seen the last word's end.
    allow_leading_punctuation: bool


def continue_prefixes(
    model: Model,
    prefixes: Sequence[Sequence[str]],
    streams: Sequence[int],
    options: SamplingOptions,
    guides: Sequence[Sequence[str]] | None = None,
) -> list[Completions]:
    """Sample the words that follow each prefix. A final word that may be truncated is dropped.

    `prefixes` and `guides` are lists of words, and `streams` has each prefix's noise stream.
    """
    prefix_ids = _encode_texts(model, prefixes, options.max_new_tokens)
    guide_ids = _encode_texts(model, guides or [], 0)
    token_masks = _get_token_masks(model)

    def process_batch(batch: list[int]) -> list[TokenSamples]:
        samples: dict[int, TokenSamples] = {}
        # Prefixes of equal length need no padding, and a batch has few distinct lengths.
        for length in {len(prefix_ids[index]) for index in batch}:
            indices = [index for index in batch if len(prefix_ids[index]) == length]
            guide_logits = _compute_next_logits(model, [guide_ids[i] for i in indices]) if guides else None
            group_ids, group_streams = [prefix_ids[i] for i in indices], [streams[i] for i in indices]
            group_samples = _generate_tokens(
                model, token_masks, group_ids, group_streams, options, guide_logits
            )
            samples.update(zip(indices, group_samples, strict=True))
        return [samples[index] for index in batch]

    lengths = [options.sample_count * BATCH_TOKENS_PER_SAMPLE + len(ids) for ids in prefix_ids]
    completions = []
    for sequences, weights in run_batched(process_batch, range(len(prefix_ids)), lengths, model.device):
        texts = model.tokenizer.batch_decode(sequences, clean_up_tokenization_spaces=False)
        endings = [text.split() if SENTENCE_END.search(text) else text.split()[:-1] for text in texts]
        completions.append(Completions([" ".join(words) for words in endings], weights))
    return completions


def _encode_texts(model: Model, texts: Sequence[Sequence[str]], max_new_tokens: int) -> list[list[int]]:
    start_ids = [] if model.start_token_id is None else [model.start_token_id]
    sequences = [start_ids + aligned.ids for aligned in tokenize_words(model, texts)]
    for ids, words in zip(sequences, texts, strict=True):
        validate_token_count(model, len(ids) + max_new_tokens, " ".join(words))
    return sequences


def _compute_next_logits(model: Model, sequences: list[list[int]]) -> torch.Tensor:
    last_positions = torch.tensor([len(ids) - 1 for ids in sequences]).to(model.device)
    unique_positions, columns = last_positions.unique(return_inverse=True)
    inputs = build_padded_inputs(sequences, model.device)
    logits = model.network(**inputs, use_cache=False, logits_to_keep=unique_positions).logits
    return logits[range(len(sequences)), columns].float()


def _generate_tokens(
    model: Model,
    token_masks: torch.Tensor,
    prefixes: list[list[int]],
    streams: list[int],
    options: SamplingOptions,
    guide_logits: torch.Tensor | None,
) -> list[TokenSamples]:
    """Sample continuations of `prefixes`, which must have equal lengths."""
    is_prose, is_word_start, is_punctuation, is_sentence_end = token_masks
    sample_count, vocabulary_size = options.sample_count, len(is_prose)
    # The prefix's last word is complete, so the first token must not extend it.
    is_boundary = is_word_start | is_punctuation if options.allow_leading_punctuation else is_word_start
    is_allowed = is_prose & is_boundary
    output = model.network(torch.tensor(prefixes, device=model.device), use_cache=True, logits_to_keep=1)
    sequences: list[list[int]] = [[] for _ in range(len(prefixes) * sample_count)]
    weights = [1.0] * len(sequences)
    sequence_streams = torch.tensor(streams, device=model.device).repeat_interleave(sample_count)
    # The indices of the unfinished sequences, and their rows in `output`. Identical sequences share a row.
    active = torch.arange(len(sequences), device=model.device)
    rows = active // sample_count
    block_size = CPU_BLOCK_ROWS if model.device.type == "cpu" else len(rows)

    def sample_tokens(logits: torch.Tensor, rows: torch.Tensor, step: int) -> torch.Tensor:
        position = len(prefixes[0]) + step
        blocks = []
        for block_rows, indices in zip(rows.split(block_size), active.split(block_size), strict=True):
            noise_indices = indices % sample_count, sequence_streams[indices]
            blocks.append(
                sample_from_rows(logits[block_rows], options.seed, position, sample_count, *noise_indices)
            )
        return torch.cat(blocks)

    for step in range(options.max_new_tokens):
        logits = output.logits[:, -1].float().masked_fill_(~is_allowed, -torch.inf)
        if step == 0 and guide_logits is not None:
            log_p = torch.cat([logits, guide_logits.masked_fill(~is_allowed, -torch.inf)]).log_softmax(1)
            next_tokens = sample_tokens(log_p, rows + len(prefixes) * (active % sample_count % 2), step)
            log_ratio = log_p[rows + len(prefixes), next_tokens] - log_p[rows, next_tokens]
            ratio = log_ratio.cpu().double().exp()
            # The token's probability after the prefix, divided by its probability under the sampled mixture.
            weights = (1 / (1 + (ratio - 1) * (sample_count // 2) / sample_count)).tolist()
        else:
            next_tokens = sample_tokens(logits, rows, step)
        for index, token in zip(active.tolist(), next_tokens.tolist(), strict=True):
            sequences[index].append(token)
        is_unfinished = ~is_sentence_end[next_tokens]
        if step == options.max_new_tokens - 1 or not is_unfinished.any():
            break
        active, is_allowed = active[is_unfinished], is_prose
        branches, rows = (rows * vocabulary_size + next_tokens)[is_unfinished].unique(return_inverse=True)
        output.past_key_values.reorder_cache(branches // vocabulary_size)
        output = model.network((branches % vocabulary_size)[:, None], cache=output.past_key_values)
    return [
        TokenSamples(sequences[start : start + sample_count], weights[start : start + sample_count])
        for start in range(0, len(sequences), sample_count)
    ]


def _get_token_masks(model: Model) -> torch.Tensor:
    """Return four boolean rows over the vocabulary: prose, word start, comma or full stop, sentence end."""
    if "continuation_masks" not in model.cache:
        is_word_start = get_word_start_mask(model)
        token_ids = [[token_id] for token_id in range(len(is_word_start))]
        texts = model.tokenizer.backend_tokenizer.decode_batch(token_ids)
        masks = [
            [bool(text.strip() and PROSE_TOKEN.fullmatch(text)) for text in texts],
            is_word_start.tolist(),
            [text in (",", ".") for text in texts],
            [bool(SENTENCE_END.search(text)) for text in texts],
        ]
        model.cache["continuation_masks"] = torch.tensor(masks, device=model.device)
    return model.cache["continuation_masks"]
