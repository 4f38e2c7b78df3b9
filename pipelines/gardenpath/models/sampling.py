"""Gumbel-max sampling with common random numbers.

Adding Gumbel noise to the logits and taking the argmax samples each token with the model's probability. The
noise depends only on the seed, the item, the position and the sample index. Two prefixes of an item with the
same distribution therefore sample the same tokens, and results don't depend on which texts share a batch.

Generating noise for every item would be slow. All items use one noise table, which each item rotates along
the vocabulary by a different offset, its `stream`. A token thus gets different noise in different items,
which makes their sampling errors independent, as by-item tests assume.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch

TOP_NOISE_COUNT = 128
# Enough for the longest sentence that is parsed.
MAX_CACHED_POSITIONS = 128


class TokenSamples(NamedTuple):
    """The token ids and the weight of each sample."""

    sequences: list[list[int]]
    weights: list[float]


def sample_from_rows(
    logits: torch.Tensor,
    seed: int,
    position: int,
    sample_count: int,
    sample_indices: torch.Tensor,
    streams: torch.Tensor,
) -> torch.Tensor:
    """Sample one token per row of `logits`, with the noise of that row's sample index and stream."""
    vocabulary_size = logits.shape[1]
    noise = _get_doubled_noise(seed, position, sample_count, vocabulary_size, logits.device)
    rotations = noise.unfold(1, vocabulary_size, 1)
    return rotations[sample_indices, streams % vocabulary_size].add_(logits).argmax(1)


def sample_from_distribution(
    logits: torch.Tensor, seed: int, position: int, sample_count: int, stream: int
) -> torch.Tensor:
    """Sample `sample_count` tokens from one vector of `logits`.

    For speed, logit plus noise is first computed for the most probable token, and for the TOP_NOISE_COUNT
    tokens with each sample's highest noise. Any other token has less noise, so it can be the argmax only if
    its logit reaches a threshold. Only the few tokens that do are then compared.
    """
    vocabulary_size = len(logits)
    logits = logits.roll(stream % vocabulary_size)
    noise, top_noise, top_noise_tokens = _get_noise_by_token(
        seed, position, sample_count, vocabulary_size, logits.device
    )
    best_scores, best_columns = (logits[top_noise_tokens] + top_noise).max(1, keepdim=True)
    max_logit, max_logit_token = logits.max(0)
    score_lower_bounds = torch.maximum(best_scores[:, 0], max_logit + noise[max_logit_token])
    threshold = (score_lower_bounds - top_noise[:, -1]).min().clamp(max=max_logit)
    candidates = torch.cat([(logits >= threshold).nonzero(), top_noise_tokens.gather(1, best_columns)])[:, 0]
    best_candidates = noise.index_select(0, candidates).add_(logits[candidates, None]).max(0).indices
    return (candidates[best_candidates] - stream) % vocabulary_size


def _generate_noise(
    seed: int, position: int, sample_count: int, vocabulary_size: int, device: torch.device
) -> torch.Tensor:
    """Return one row of Gumbel noise per sample. A larger `sample_count` only appends rows."""
    rng = np.random.default_rng([seed, position])
    exponentials = rng.standard_exponential((sample_count, vocabulary_size), dtype=np.float32)
    return torch.from_numpy(exponentials).clamp_(min=1e-12).log_().neg_().to(device)


@lru_cache(maxsize=MAX_CACHED_POSITIONS)
def _get_doubled_noise(
    seed: int, position: int, sample_count: int, vocabulary_size: int, device: torch.device
) -> torch.Tensor:
    """Return the noise with each row repeated twice, so that any rotation of a row is a contiguous slice."""
    return _generate_noise(seed, position, sample_count, vocabulary_size, device).repeat(1, 2)


@lru_cache(maxsize=MAX_CACHED_POSITIONS)
def _get_noise_by_token(
    seed: int, position: int, sample_count: int, vocabulary_size: int, device: torch.device
) -> tuple[torch.Tensor, ...]:
    """Return the noise with one row per token, each sample's highest noise values, and their token ids."""
    noise = _generate_noise(seed, position, sample_count, vocabulary_size, device)
    return noise.T.contiguous(), *noise.topk(min(TOP_NOISE_COUNT, vocabulary_size))
