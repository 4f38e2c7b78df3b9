"""Simulates an experiment repeatedly, and tests each replicate as the real data would be tested."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import joblib
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from gardenpath.errors import GardenpathError
from gardenpath.formula import parse_formula
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.power.assumptions import Assumptions
from gardenpath_analysis.stats.coding import expand_formula
from gardenpath_analysis.stats.coefficients import run_single_test
from gardenpath_analysis.stats.linear import LinearModel
from gardenpath_analysis.stats.matrices import ModelMatrices
from gardenpath_analysis.stats.parallel_fitting import FitRequest

# A worker process takes seconds to start.
MIN_SIMULATIONS_PER_PROCESS = 500

# The condition and the cell of each of an item's sentences.
type ItemCells = tuple[tuple[str, ...], ...]


def build_latin_square(study: str, items: Sequence[ItemCells], participant_count: int) -> Observations:
    """Return one trial for each participant and item. The trials' values are placeholders."""
    offsets: Counter[ItemCells] = Counter()
    trials = []
    for item, cells in enumerate(items):
        trials += [
            (participant, item, *cells[(offsets[cells] + participant) % len(cells)])
            for participant in range(participant_count)
        ]
        offsets[cells] += 1
    rows = pl.DataFrame(trials, ["participant", "item", "_condition", "_cell"], orient="row")
    return Observations(study, "simulated", "duration", "span", rows.with_columns(_value=1.0))


def simulate_p_values(
    requests: Sequence[FitRequest], assumptions: Assumptions, simulation_count: int, seed: int
) -> np.ndarray:
    """Return the p-values as an array of `requests` by simulations, with NaN where a fit fails.

    Each simulation has a separate seed, so the result does not depend on the number of processes.
    """
    max_process_count = simulation_count * len(requests) // MIN_SIMULATIONS_PER_PROCESS
    process_count = max(1, min(joblib.cpu_count(), max_process_count))
    batches = np.array_split(np.arange(simulation_count), process_count)
    p_values = joblib.Parallel(process_count)(
        joblib.delayed(_simulate_batch)(request, assumptions, seed, batch.tolist())
        for request in requests
        for batch in batches
    )
    return np.concatenate(p_values).reshape(len(requests), simulation_count)


def _simulate_batch(
    request: FitRequest, assumptions: Assumptions, seed: int, simulation_indices: Sequence[int]
) -> list[float]:
    model, weights = _prepare_model(request, assumptions.contrast.name)
    seeds = [[seed, request.rows.height, index] for index in simulation_indices]
    p_values = []
    with threadpool_limits(1):
        for log_times in _simulate_log_times(request.rows, assumptions, seeds):
            try:
                result = model.fit(log_times)
                p_values.append(run_single_test(result, weights)["p_value"] if result.converged else np.nan)
            except ArithmeticError, np.linalg.LinAlgError:
                p_values.append(np.nan)
    return p_values


def _prepare_model(request: FitRequest, contrast_name: str) -> tuple[LinearModel, np.ndarray]:
    """Return the model of `request`, and the contrast's weights on its coefficients."""
    try:
        formula = expand_formula(parse_formula(request.formula), request.codes or {})
        model = LinearModel(ModelMatrices(formula, request.rows))
    except ValueError as error:
        raise GardenpathError(
            f"{request.rows.height} trials are too few to fit the model: {error}"
        ) from error
    assert request.contrasts is not None
    weights_by_name = request.contrasts[contrast_name]
    assert isinstance(weights_by_name, Mapping)
    if (weights := model.matrices.build_weight_vector(weights_by_name)) is None:
        raise GardenpathError(f"{request.rows.height} trials are too few to estimate {contrast_name!r}")
    return model, weights


def _simulate_log_times(
    trials: pl.DataFrame, assumptions: Assumptions, seeds: Sequence[list[int]]
) -> Iterator[np.ndarray]:
    """Yield the log reading times of `trials` for each of `seeds`.

    Only the tested contrast has an effect, since no other effect would change its test.
    """
    variances, weights = assumptions.variances, assumptions.contrast.weights
    cell_indices = trials["_number"].to_numpy()
    log_effect = assumptions.effect_ms / variances.mean_ms
    means = np.log(variances.mean_ms) + log_effect * weights[cell_indices] / (weights @ weights)
    groups = []
    for name, covariance in sorted(variances.cell_covariances.items()):
        eigenvalues, eigenvectors = np.linalg.eigh(covariance)
        root = eigenvectors * np.sqrt(eigenvalues.clip(min=0)) @ eigenvectors.T
        groups.append((trials[name].to_numpy(), root))
    for rng in map(np.random.default_rng, seeds):
        log_times = means + rng.normal(0, variances.residual_variance**0.5, cell_indices.size)
        for level_indices, root in groups:
            random_effects = rng.normal(size=(level_indices.max() + 1, len(root))) @ root
            log_times += random_effects[level_indices, cell_indices]
        yield log_times
