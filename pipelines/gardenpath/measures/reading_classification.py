"""Classifies completions by whether they parse a prefix as its control does, and estimates the proportion."""

import math
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

import numpy as np

# Sentinel heads: the head comes after the prefix, or the word is the root.
FUTURE_HEAD, ROOT = -1, 0
TAIL_PROBABILITY = 0.025

type Reading = Literal["right", "wrong", "undecided"]
# The head of each word that a prefix has in common with its control's prefix. Word indices are one-based.
type Arcs = dict[int, int]


class Proportion(NamedTuple):
    estimate: float
    low: float
    high: float
    # The total weight of the completions that are not undecided.
    decided_weight: float

    def convert_to_bits(self, proportion: float) -> float:
        """Return the negative log2 of `proportion`, smoothed by adding half a correct completion.

        Without smoothing, a single correct sample could change the result by several bits.
        """
        return math.log2((self.decided_weight + 0.5) / (proportion * self.decided_weight + 0.5))


def project_control_arcs(
    prefix: Sequence[str], control_prefix: Sequence[str], control_heads: Sequence[int]
) -> Arcs:
    """Project the control's arcs onto `prefix`. A substituted word inherits the original's arc."""
    matcher = SequenceMatcher(
        None, _normalize_words(control_prefix), _normalize_words(prefix), autojunk=False
    )
    # From a word index in the control to the index in the prefix.
    alignment = {
        control_start + offset: start + offset
        for _, control_start, control_end, start, end in matcher.get_opcodes()
        if control_end - control_start == end - start
        for offset in range(1, end - start + 1)
    }
    heads = {index: _get_prefix_head(control_heads, index, len(control_prefix)) for index in alignment}
    head_alignment = alignment | {FUTURE_HEAD: FUTURE_HEAD, ROOT: ROOT}
    return {alignment[index]: head_alignment[head] for index, head in heads.items() if head in head_alignment}


def classify_reading(heads: Sequence[int], prefix_length: int, correct_arcs: Arcs) -> Reading:
    """Classify a completion's parse, `heads`.

    It is "right" if all heads match `correct_arcs`, and "wrong" if it has an arc between two words of the
    prefix that the control does not. Any other completion is too short to decide, or only extends the last
    phrase.
    """
    mismatched_heads = {
        head
        for index, correct_head in correct_arcs.items()
        if (head := _get_prefix_head(heads, index, prefix_length)) != correct_head
    }
    if not mismatched_heads:
        return "right"
    return "undecided" if mismatched_heads <= {FUTURE_HEAD, ROOT} else "wrong"


def estimate_correct_proportion(readings: Sequence[Reading], weights: Sequence[float]) -> Proportion:
    """Estimate the weighted proportion of "right" among the decided `readings`, with a 95% interval.

    The total weight of each class is modelled as a gamma variable, with a pseudocount of half a completion.
    With equal weights, that gives the Jeffreys interval.
    """
    from scipy.special import betaincinv

    weight_array, reading_array = np.array(weights), np.array(readings)
    correct, incorrect = weight_array[reading_array == "right"], weight_array[reading_array == "wrong"]
    decided_weight = correct.sum() + incorrect.sum()
    estimate = 1 - incorrect.sum() / decided_weight if decided_weight else 1.0
    # A correct completion from the guide typically has a low weight.
    low_weight, mean_weight = np.quantile(weight_array, 0.25), weight_array.mean()

    def compute_bound(correct_pseudo_weight: float, probability: float) -> float:
        correct_shape, correct_scale = _fit_gamma(correct, correct_pseudo_weight)
        incorrect_shape, incorrect_scale = _fit_gamma(incorrect, mean_weight)
        quantile = betaincinv(correct_shape, incorrect_shape, probability)
        return correct_scale * quantile / (correct_scale * quantile + incorrect_scale * (1 - quantile))

    low = min(compute_bound(low_weight, TAIL_PROBABILITY), estimate)
    high = max(compute_bound(mean_weight, 1 - TAIL_PROBABILITY), estimate)
    return Proportion(estimate, low, high, decided_weight)


def _fit_gamma(weights: np.ndarray, pseudo_weight: float) -> tuple[float, float]:
    """Return the shape and scale that match the mean and variance of the sum, with half a `pseudo_weight`."""
    mean, variance = weights.sum() + pseudo_weight / 2, (weights**2).sum() + pseudo_weight**2 / 2
    return mean**2 / variance, variance / mean


def _normalize_words(words: Sequence[str]) -> list[str]:
    return [re.sub(r"\W", "", word).casefold() for word in words]


def _get_prefix_head(heads: Sequence[int], word_index: int, prefix_length: int) -> int:
    head = heads[word_index - 1]
    if head > prefix_length:
        return FUTURE_HEAD
    return ROOT if head == word_index else head
