"""A masked model's logits, computed only at the requested positions."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import torch

from gardenpath.models.batching import build_padded_inputs, run_batched
from gardenpath.models.loading import Model

# Its `mask_index` passes the current batch's rows and positions to the forward hook.
_thread_state = threading.local()


class MaskedText(NamedTuple):
    """Token ids that include mask tokens, and the positions whose logits are requested."""

    tokens: Sequence[int]
    positions: Sequence[int]


def map_mask_logits[Result](
    model: Model, texts: Sequence[MaskedText], reduce_logits: Callable[[int, torch.Tensor], Result]
) -> list[Result]:
    """Return `reduce_logits(text_index, logits)` for each text, where `logits` has one row per position.

    The logits of all texts would not fit in memory, so they are reduced batch by batch.
    """
    if "mask_hook" not in model.cache:
        model.cache["mask_hook"] = model.network.base_model.register_forward_hook(_select_mask_positions)

    # Conditions of equal length have identical first prefixes, which are computed once.
    indices_by_text = defaultdict(list)
    for index, text in enumerate(texts):
        indices_by_text[MaskedText(tuple(text.tokens), tuple(text.positions))].append(index)

    def process_batch(batch: list[MaskedText]) -> list[dict[int, Result]]:
        rows = [row for row, text in enumerate(batch) for _ in text.positions]
        _thread_state.mask_index = (rows, [position for text in batch for position in text.positions])
        try:
            inputs = build_padded_inputs([text.tokens for text in batch], model.device)
            batch_logits = model.network(**inputs).logits[0].float()
        finally:
            _thread_state.mask_index = None
        text_logits = batch_logits.split([len(text.positions) for text in batch])
        return [
            {index: reduce_logits(index, logits) for index in indices_by_text[text]}
            for text, logits in zip(batch, text_logits, strict=True)
        ]

    unique_texts = list(indices_by_text)
    outputs = run_batched(
        process_batch, unique_texts, [len(text.tokens) for text in unique_texts], model.device
    )
    results = {index: result for output in outputs for index, result in output.items()}
    return [results[index] for index in range(len(texts))]


def truncate_around_mask(model: Model, text: MaskedText) -> MaskedText:
    """Truncate `text` to the context length around its one position, keeping its first and last token."""
    tokens, (position,) = text
    length = model.context_length
    if len(tokens) <= length:
        return text
    start = min(max(position - length // 2, 0), len(tokens) - length)
    return MaskedText([tokens[0], *tokens[start + 1 : start + length - 1], tokens[-1]], [position - start])


def _select_mask_positions(_encoder: torch.nn.Module, _inputs: object, output: Any) -> None:
    # A hook on the encoder works for every architecture, whatever the layers of its head are called.
    if getattr(_thread_state, "mask_index", None):
        output.last_hidden_state = output.last_hidden_state[_thread_state.mask_index][None]
