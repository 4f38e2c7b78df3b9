"""Scores each variant of reanalysis on SAP: `python -m benchmarks.reanalysis_variants`.

Run it in a repo that has SAP. `position` is a word's 1-based position, and `before` and `after` are the
parsed samples of the prefixes that end just before and at that word.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.sap_variants import CONSTRUCTIONS, SapBenchmark
from benchmarks.timing import print_table
from gardenpath.measures import reanalysis
from gardenpath.measures.distributions import compute_total_variation, estimate_distribution
from gardenpath.measures.parse_samples import Sample, read_samples_by_length

type Samples = list[Sample]
type Variant = Callable[[Samples, Samples, int], float]


def compute_arc_distributions(samples: Samples, position: int, is_labelled: bool = True) -> list[dict]:
    """Return each earlier word's distribution over arcs. Heads at or after `position` are merged."""

    def get_arc(index: int, sample: Sample) -> tuple[int, str]:
        return min(sample.heads[index], position), sample.labels[index] if is_labelled else ""

    return [estimate_distribution(samples, partial(get_arc, index)) for index in range(position - 1)]


def compute_arc_distances(
    before: Samples, after: Samples, position: int, *, is_labelled: bool = True
) -> np.ndarray:
    """Return the total variation distance between each earlier word's old and new arc distributions."""
    old, new = (compute_arc_distributions(samples, position, is_labelled) for samples in (before, after))
    return np.array(list(map(compute_total_variation, old, new, strict=True)))


def compute_arc_divergences(before: Samples, after: Samples, position: int) -> list[float]:
    """Return the KL divergence of each earlier word's new arcs from its old ones, smoothed by one sample."""
    smoothing = 1 / len(before)
    old_arcs, new_arcs = (compute_arc_distributions(samples, position) for samples in (before, after))
    return [
        sum(p * math.log2((p + smoothing) / (old.get(arc, 0) + smoothing)) for arc, p in new.items())
        for old, new in zip(old_arcs, new_arcs, strict=True)
    ]


def compute_dominance(samples: Samples, position: int) -> np.ndarray:
    """Return the probability that the row's word is an ancestor of the column's, among the earlier words."""
    word_count = position - 1
    counts = np.zeros((word_count, word_count))
    for sample in samples:
        for descendant in range(word_count):
            ancestor, visited = descendant, {descendant}
            while (ancestor := sample.heads[ancestor] - 1) not in visited:
                visited.add(ancestor)
                if ancestor < word_count:
                    counts[ancestor, descendant] += 1
    return counts / len(samples)


def compute_dominance_loss(before: Samples, after: Samples, position: int) -> np.ndarray:
    return (compute_dominance(before, position) - compute_dominance(after, position)).clip(0)


def sum_weighted_dominance_loss(before: Samples, after: Samples, position: int) -> float:
    return (compute_dominance_loss(before, after, position) * compute_dominance(before, position)).sum()


def count_lost_majority_relations(before: Samples, after: Samples, position: int) -> float:
    return float(
        ((compute_dominance(before, position) > 0.5) & (compute_dominance(after, position) <= 0.5)).sum()
    )


def sum_weighted_arc_distances(before: Samples, after: Samples, position: int) -> float:
    """Weight each earlier word's change by its distance from `position`."""
    return compute_arc_distances(before, after, position) @ np.arange(position - 1, 0, -1)


def compute_parse_distance(before: Samples, after: Samples, position: int) -> float:
    def get_partial_parse(sample: Sample) -> tuple[int, ...]:
        return tuple(min(head, position) for head in sample.heads[: position - 1])

    return compute_total_variation(
        estimate_distribution(before, get_partial_parse), estimate_distribution(after, get_partial_parse)
    )


def sum_arc_loss(before: Samples, after: Samples, position: int) -> float:
    return sum(loss for _, loss, _, _ in reanalysis.find_arc_changes(before, after, position))


def sum_arc_loss_with_roots(before: Samples, after: Samples, position: int) -> float:
    old_arcs, new_arcs = (compute_arc_distributions(samples, position) for samples in (before, after))
    return sum(
        max(0, p - new.get(arc, 0))
        for old, new in zip(old_arcs, new_arcs, strict=True)
        for arc, p in old.items()
        if arc[0] < position
    )


VARIANTS: dict[str, Variant] = {
    "Built arcs undone (`reanalysis`)": sum_arc_loss,
    "Built arcs undone, roots too": sum_arc_loss_with_roots,
    "Distance between whole parses": compute_parse_distance,
    "Changed arcs, labelled": lambda *args: compute_arc_distances(*args).sum(),
    "Changed arcs, unlabelled": lambda *args: compute_arc_distances(*args, is_labelled=False).sum(),
    "Changed arcs, squared": lambda *args: (compute_arc_distances(*args) ** 2).sum(),
    "Changed arcs, times distance back": sum_weighted_arc_distances,
    "Improbability of the new arcs, summed": lambda *args: sum(compute_arc_divergences(*args)),
    "Improbability of the new arcs, largest": lambda *args: max(compute_arc_divergences(*args)),
    "Broken dominance, summed": lambda *args: compute_dominance_loss(*args).sum(),
    "Broken dominance, largest": lambda *args: compute_dominance_loss(*args).max(),
    "Broken dominance, largest per dependent": lambda *args: compute_dominance_loss(*args).max(0).sum(),
    "Broken dominance, largest per head": lambda *args: compute_dominance_loss(*args).max(1).sum(),
    "Broken dominance, times prior belief": sum_weighted_dominance_loss,
    "Broken dominance, majority relations": count_lost_majority_relations,
}


def main() -> None:
    benchmark = SapBenchmark()
    settings = reanalysis.Settings.model_validate({"critical_words_only": True, "words_before": 0})
    spans, parses = benchmark.sample_parses(reanalysis.MEASURE, "openai-community/gpt2", settings)
    samples = read_samples_by_length(reanalysis.build_prefixes(spans), parses)
    rows, effects = [], {}
    for name, compute_cost in VARIANTS.items():
        span_costs = (
            sum(
                compute_cost(samples[key][position - 1], samples[key][position], position)
                for position in range(first_word, last_word + 1)
            )
            for key, first_word, last_word in spans.select("key", "first_word", "last_word").rows()
        )
        effects[name] = benchmark.compute_effects(spans, span_costs)
        scores = benchmark.target.score_predictor(effects[name], positive_slope=True)
        correlations = [scores[score_name] for score_name in ("pearson_r", "held_out_r", "within_r")]
        cells = [*benchmark.compute_construction_means(effects[name]), *correlations]
        rows.append([name, *(f"{cell or 0:.2f}" for cell in cells)])
    print_table(["Variant", *CONSTRUCTIONS, "r", "Held out", "Within"], rows)
    benchmark.print_selection_score(effects)


if __name__ == "__main__":
    main()
