"""Distributions over partial parses, and the signalling fraction between those of nested prefixes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

import numpy as np

from gardenpath.measures.parse_samples import Sample

type Heads = tuple[int, ...]


def estimate_distribution[Outcome: Hashable](
    samples: Sequence[Sample], get_outcome: Callable[[Sample], Outcome]
) -> dict[Outcome, float]:
    """Estimate the distribution of `get_outcome` from the weighted `samples`."""
    total_weight = sum(sample.weight for sample in samples)
    return _sum_by_outcome((get_outcome(sample), sample.weight / total_weight) for sample in samples)


def compute_total_variation[Outcome: Hashable](
    first: Mapping[Outcome, float], second: Mapping[Outcome, float]
) -> float:
    return max(0.0, 1 - sum(min(p, second.get(outcome, 0.0)) for outcome, p in first.items()))


def compute_signalling_fraction(shorter: Mapping[Heads, float], longer: Mapping[Heads, float]) -> float:
    """Return the total variation distance between two nested prefixes' parses, over the shorter's words."""
    length = len(next(iter(shorter)))
    return compute_total_variation(
        shorter, _sum_by_outcome((heads[:length], p) for heads, p in longer.items())
    )


def solve_signalling_fraction(family: Sequence[Mapping[Heads, float]]) -> float:
    """Return the minimum SF for which family = (1 - SF) * a compatible family + SF * any other family.

    `family` has one distribution per prefix, shortest first. It is compatible if every member is the marginal
    of the longest prefix's. The linear programme therefore maximizes the weight on the longest prefix's
    parses, while no parse of a shorter prefix exceeds its probability. SF is the remaining weight.
    """
    import cvxpy

    parses = list(family[-1])
    restrictions, upper_bounds = [], []
    for member in family:
        length = len(next(iter(member)))
        for section in sorted({heads[:length] for heads in parses}):
            restrictions.append([heads[:length] == section for heads in parses])
            upper_bounds.append(member.get(section, 0.0))
    weights = cvxpy.Variable(len(parses), nonneg=True)
    problem = cvxpy.Problem(
        cvxpy.Maximize(weights.sum()), [np.array(restrictions, float) @ weights <= upper_bounds]
    )
    return max(0.0, 1 - float(problem.solve(solver=cvxpy.HIGHS)))


def _sum_by_outcome[Outcome: Hashable](pairs: Iterable[tuple[Outcome, float]]) -> dict[Outcome, float]:
    totals: dict[Outcome, float] = defaultdict(float)
    for outcome, weight in pairs:
        totals[outcome] += weight
    return dict(totals)
