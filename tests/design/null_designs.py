"""Measures the default model's false positive rates on simulated data without any effect.

Run this file with a number of simulations as its argument to print the rate of every test.
"""

import sys
from collections import Counter

import numpy as np
import polars as pl

from gardenpath.formula import parse_formula
from gardenpath.studies.plan import AnalysisPlan
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.design.formulas import list_planned_models
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.design.requests import build_design_request
from gardenpath_analysis.design.variables import Variables
from gardenpath_analysis.stats.coding import expand_formula
from gardenpath_analysis.stats.coefficients import run_joint_test
from gardenpath_analysis.stats.linear import LinearModel
from gardenpath_analysis.stats.matrices import ModelMatrices
from simulated_designs import build_latin_square, cross_factors, simulate_log_times

# Each design, and its factor that varies between participants.
DESIGNS = {
    "three levels": (cross_factors(a=list("pqr")), None),
    "four levels": (cross_factors(a=list("pqrs")), None),
    "a 2 x 2 without one cell": (cross_factors(["q_y"], a=list("pq"), b=list("xy")), None),
    "two levels within by three between participants": (cross_factors(a=list("pq"), b=list("xyz")), "b"),
}


def measure_false_positive_rates(design_name, simulation_count, participant_count=36, item_count=24):
    """Return the proportion of simulations with p < .05, for each test of the design."""
    (factors, cells), between_factor = DESIGNS[design_name]
    trials = build_latin_square((factors, cells), participant_count, item_count, between_factor)
    levels = {factor: np.array([cell[factor] for cell in cells.values()]) for factor in factors}
    design = Design([(condition, "all") for condition in cells], factors, levels, AnalysisPlan())
    rows = trials.with_columns(_condition="condition", _cell=pl.lit("all"), _value=1.0)
    observations = Observations("s", "self_paced", "duration", "span", rows)
    planned_model = list_planned_models(design.plan, "duration")[0]
    request, _ = build_design_request(observations, planned_model, design, Variables(None, "s"))
    matrices = ModelMatrices(expand_formula(parse_formula(request.formula), request.codes), request.rows)
    weights_by_test = {}
    for test, contrast in request.contrasts.items():
        weighted_sums = contrast if isinstance(contrast, list) else [contrast]
        weights_by_test[test] = np.array([matrices.build_weight_vector(row) for row in weighted_sums])
    model, rng, false_positives = LinearModel(matrices), np.random.RandomState(0), Counter()
    for _ in range(simulation_count):
        result = model.fit(simulate_log_times(trials, rng))
        assert result.converged
        for test, weights in weights_by_test.items():
            false_positives[test] += int(run_joint_test(result, weights)["p_value"] < 0.05)
    return {test: false_positives[test] / simulation_count for test in weights_by_test}


if __name__ == "__main__":
    for name in DESIGNS:
        print(name, measure_false_positive_rates(name, int(sys.argv[1])), flush=True)
