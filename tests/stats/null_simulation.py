"""Measures the false-positive rate on synthetic data: `PYTHONPATH=tests python <this file> RUN_COUNT`."""

import sys

from gardenpath_analysis.stats.mixed_model import fit_model
from gardenpath_analysis.stats.random_effects import add_random_effects
from stats.synthetic_data import simulate_trials


def measure_false_positive_rate(run_count, family="gaussian", slopes=None):
    rejection_count = 0
    for seed in range(run_count):
        rows = simulate_trials(seed, family)
        formula = add_random_effects(rows, "y ~ x", ["participant", "item"], slopes=slopes)
        rejection_count += fit_model(rows, formula, family).get_term("x")["p_value"] < 0.05
    return rejection_count / run_count


if __name__ == "__main__":
    for family in ("gaussian", "binomial"):
        print(family, measure_false_positive_rate(int(sys.argv[1]), family))
