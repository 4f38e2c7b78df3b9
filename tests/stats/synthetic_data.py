"""Synthetic trials in Latin-square designs. No value is human."""

import numpy as np
import polars as pl


def simulate_trials(seed, family="gaussian", effect=0.0, participant_count=24):
    """Simulate 16 to 24 items. The effect of `x` varies by participant and by item, around `effect`."""
    rng = np.random.default_rng(seed)
    item_count = 2 * rng.integers(8, 13)
    participant, item = np.divmod(np.arange(participant_count * item_count), item_count)
    x = (participant + item) % 2 - 0.5
    y = effect * x
    for group in (participant, item):
        intercepts, slopes = rng.normal(0, [0.5, 0.6], (group.max() + 1, 2)).T
        y = y + intercepts[group] + slopes[group] * x
    y = y + rng.normal(size=y.size) if family == "gaussian" else y + rng.logistic(size=y.size) > 0
    return pl.DataFrame({"y": y, "x": x, "participant": participant, "item": item})


def simulate_factorial_trials(participant_count, item_count, slope_sd, seed=0):
    """Simulate a 2 x 2 design with a tenth of its trials missing.

    Stored R values depend on these data, so they come from the legacy generator, whose output is frozen.
    """
    rng = np.random.RandomState(seed)
    participant, item = np.indices((participant_count, item_count)).reshape(2, -1)
    a, b = (participant + item) % 2 - 0.5, (participant + item) // 2 % 2 - 0.5
    terms = np.c_[np.ones(a.size), a, b, a * b]
    y = terms @ [6, 0.3, 0, 0.2] + rng.normal(size=a.size)
    for group in (participant, item):
        y += np.vecdot(terms, rng.normal(0, [0.7, *[slope_sd] * 3], (group.max() + 1, 4))[group])
    columns = {"y": y, "a": a, "b": b, "trial": rng.normal(0, 10, a.size)}
    return pl.DataFrame(columns | {"participant": participant, "item": item}).filter(rng.rand(a.size) > 0.1)
