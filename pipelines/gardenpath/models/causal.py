"""Next-token probabilities from a causal model.

The fast path runs the model on prefix trees, and applies its output layer in tiles of the vocabulary. The
default path is an ordinary forward pass over each sequence.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
import torch

from gardenpath.models.alignment import get_word_start_mask
from gardenpath.models.batching import build_padded_inputs, pad_sequences, run_batched
from gardenpath.models.hardware import FastLinear, compute_in_float32
from gardenpath.models.loading import Model
from gardenpath.models.prefix_trees import PrefixTree, Query, build_prefix_trees

# Larger trees share more prefixes, but attention is quadratic in their size, and this is the attention window
# of some models.
MAX_TREE_NODES = 256
# Config keys of a local attention window. A model applies it along the flattened tree, despite the tree mask.
ATTENTION_WINDOW_KEYS = ("sliding_window", "window_size", "attention_window_size", "attention_chunk_size")
# The logits of this many vocabulary entries stay in a core's cache while they are summed.
CPU_TILE_SIZE = 1024
ACCELERATOR_TILE_SIZE = 16 * CPU_TILE_SIZE


class TokenPredictions(NamedTuple):
    """One value per target of a query, in nats."""

    log_p_target: np.ndarray
    entropy: np.ndarray
    # The next token starts a new word or ends the text.
    log_p_boundary: np.ndarray
    # The next token has no leading space.
    log_p_no_space: np.ndarray


def predict_targets(model: Model, queries: Sequence[Query]) -> list[TokenPredictions]:
    use_fast_path = not model.is_small_job and has_fast_path(model)
    model.inference_path = "shared_prefixes" if use_fast_path else "plain"
    return _run_queries(model, queries, use_fast_path)


def predict_sequences(model: Model, sequences: Sequence[list[int]]) -> list[TokenPredictions]:
    """Predict the next token before each token of a sequence, and after its last token.

    Without a start token, the first prediction is NaN. A sequence that exceeds the context length is split
    into windows that overlap by half, and each token is scored once.
    """
    start_ids = [] if model.start_token_id is None else [model.start_token_id]
    stride = model.context_length // 2
    queries, window_counts = [], []
    for sequence in sequences:
        tokens = start_ids + sequence
        # The last target is arbitrary: only the boundary probability is used there.
        targets = [*tokens[1:], 0]
        edges = [0, *range(model.context_length, len(tokens), stride), len(tokens)] if tokens else []
        queries += [
            Query(tokens[max(0, start - stride) : end], targets[start:end]) for start, end in pairwise(edges)
        ]
        window_counts.append(max(0, len(edges) - 1))
    windows = iter(predict_targets(model, queries))
    nan_padding = np.full((len(TokenPredictions._fields), 1 - len(start_ids)), np.nan)
    return [TokenPredictions(*np.hstack([nan_padding, *islice(windows, count)])) for count in window_counts]


def has_fast_path(model: Model) -> bool:
    """Check whether both paths agree. Some architectures ignore the tree mask or rescale their logits."""
    if "has_fast_path" not in model.cache:
        sequences = [[5, 17, 29, 41], [5, 17, 53, 65], [5, 77, 29]]
        queries = [Query(tokens, tokens) for tokens in sequences]
        # The tiles are cached, so they must first be built in the model's precision.
        _get_output_tiles(model)
        try:
            # In bfloat16, rounding errors are as large as the errors to be detected.
            with compute_in_float32(model.network):
                expected = np.hstack(_run_queries(model, queries, use_fast_path=False))
                actual = np.hstack(_run_queries(model, queries, use_fast_path=True))
            is_close = np.allclose(actual, expected, rtol=0, atol=1e-3)
        except (RuntimeError, TypeError, ValueError, IndexError, AttributeError, AssertionError):
            is_close = False
        model.cache["has_fast_path"] = is_close
    return model.cache["has_fast_path"]


def _run_queries(model: Model, queries: Sequence[Query], use_fast_path: bool) -> list[TokenPredictions]:
    compute_logits: Callable[..., Iterator[torch.Tensor]]
    if use_fast_path:
        config = model.network.config.get_text_config()
        windows = [getattr(config, key, None) or MAX_TREE_NODES for key in ATTENTION_WINDOW_KEYS]
        max_nodes = min(MAX_TREE_NODES, model.context_length, *windows)
        compute_logits = partial(_compute_tree_logits, output_tiles=_get_output_tiles(model))
    else:
        max_nodes, compute_logits = 0, _compute_default_logits
    trees = build_prefix_trees(queries, max_nodes)
    predict_batch = partial(_predict_batch, model, compute_logits, _get_token_class_masks(model))
    predictions = {}
    # A sequence longer than max_nodes needs the model's default mask, so it is never batched with a tree.
    for is_long in (True, False):
        group = [tree for tree in trees if (len(tree.tokens) > max_nodes) == is_long]
        lengths = [len(tree.tokens) for tree in group]
        for tree_predictions in run_batched(predict_batch, group, lengths, model.device):
            predictions.update(tree_predictions)
    return [predictions[index] for index in range(len(queries))]


def _predict_batch(
    model: Model,
    compute_logits: Callable[..., Iterator[torch.Tensor]],
    class_masks: torch.Tensor,
    trees: list[PrefixTree],
) -> list[dict[int, TokenPredictions]]:
    """Return each tree's predictions by query index."""
    width = max(len(tree.tokens) for tree in trees)
    queries = [query for tree in trees for query in tree.queries]
    flat_nodes = [
        row * width + node for row, tree in enumerate(trees) for query in tree.queries for node in query.nodes
    ]
    unique_nodes, target_rows = torch.tensor(flat_nodes, device=model.device).unique(return_inverse=True)
    targets = torch.tensor([target for query in queries for target in query.targets], device=model.device)
    values = _reduce_logit_tiles(
        compute_logits(model, trees, unique_nodes), class_masks, targets, target_rows
    )
    query_values = iter(values.split([len(query.targets) for query in queries], dim=1))
    return [
        {query.query_index: TokenPredictions(*next(query_values).numpy()) for query in tree.queries}
        for tree in trees
    ]


def _reduce_logit_tiles(
    tiles: Iterator[torch.Tensor], class_masks: torch.Tensor, targets: torch.Tensor, target_rows: torch.Tensor
) -> torch.Tensor:
    """Return one row per field of `TokenPredictions`, and one column per target.

    `tiles` are consecutive column ranges of the logits, and `target_rows` has each target's row in them.
    The softmax sums of each tile are relative to that tile's maximum, and are merged at the end.
    """
    target_logits = torch.zeros(len(targets), device=targets.device)
    maxima, sums, start = [], [], 0
    for tile in tiles:
        end = start + tile.shape[1]
        gathered = tile[target_rows, (targets - start).clamp(0, tile.shape[1] - 1)]
        target_logits = torch.where((targets >= start) & (targets < end), gathered, target_logits)
        maximum = tile.amax(1, keepdim=True)
        # Base 2, because exp2 is the faster kernel. The clamp avoids denormals, which are slow.
        log2_weights = tile.sub_(maximum).mul_(1 / math.log(2)).clamp_(min=-80)
        weights = log2_weights.exp2()
        moment = log2_weights.mul_(weights).sum(1) * math.log(2)
        sums.append(torch.vstack([class_masks[:, start:end] @ weights.T, moment]).T)
        maxima.append(maximum)
        start = end
    tile_maxima, tile_sums = torch.stack(maxima).cpu().double(), torch.stack(sums).cpu().double()
    rows = target_rows.cpu()
    maximum = tile_maxima.amax(0)
    offsets = tile_maxima - maximum
    tile_sums[..., 3:] += offsets * tile_sums[..., :1]
    total, boundary, no_space, moment = (tile_sums * offsets.exp()).sum(0)[rows].T
    log_p_target = target_logits.cpu().double() - maximum[rows, 0] - total.log()
    entropy = total.log() - moment / total
    return torch.stack([log_p_target, entropy, (boundary / total).log(), (no_space / total).log()])


def _compute_default_logits(
    model: Model, trees: list[PrefixTree], nodes: torch.Tensor
) -> Iterator[torch.Tensor]:
    inputs = build_padded_inputs([tree.tokens for tree in trees], model.device)
    yield model.network(**inputs, use_cache=False).logits.flatten(0, 1)[nodes].float()


def _compute_tree_logits(
    model: Model, trees: list[PrefixTree], nodes: torch.Tensor, output_tiles: list[FastLinear]
) -> Iterator[torch.Tensor]:
    inputs = {"input_ids": pad_sequences([tree.tokens for tree in trees], model.device)}
    width = inputs["input_ids"].shape[1]
    if any(len(tree.queries) > 1 for tree in trees):
        is_masked = ~torch.stack([tree.build_attention_mask(width) for tree in trees])[:, None].to(
            model.device
        )
        inputs["attention_mask"] = is_masked.to(model.network.dtype) * torch.finfo(model.network.dtype).min
        inputs["position_ids"] = pad_sequences([tree.depths for tree in trees], model.device)
    hidden_states = model.network.base_model(**inputs, use_cache=False)[0].flatten(0, 1)[nodes]
    for tile in output_tiles:
        yield tile(hidden_states).float()


def _get_output_tiles(model: Model) -> list[FastLinear]:
    """Return the output layer, split along the vocabulary."""
    if "output_tiles" not in model.cache:
        layer = model.network.get_output_embeddings()
        size = CPU_TILE_SIZE if model.device.type == "cpu" else ACCELERATOR_TILE_SIZE
        tiles = [slice(start, start + size) for start in range(0, len(layer.weight), size)]
        model.cache["output_tiles"] = [
            FastLinear(layer.weight[tile], None if layer.bias is None else layer.bias[tile]) for tile in tiles
        ]
    return model.cache["output_tiles"]


def _get_token_class_masks(model: Model) -> torch.Tensor:
    """Return three indicator rows over the vocabulary: any token, a word boundary, and no leading space."""
    if "token_class_masks" not in model.cache:
        is_word_start = get_word_start_mask(model)
        is_boundary = is_word_start.clone()
        if model.tokenizer.eos_token_id is not None:
            is_boundary[model.tokenizer.eos_token_id] = True
        masks = torch.stack([torch.ones_like(is_word_start), is_boundary, ~is_word_start])
        model.cache["token_class_masks"] = masks.float().to(model.device)
    return model.cache["token_class_masks"]
