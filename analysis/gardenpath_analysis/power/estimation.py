"""Estimates the probability that an experiment of each sample size detects its effect."""

from collections import Counter
from itertools import cycle, islice

import numpy as np
import polars as pl
from scipy import stats

from gardenpath.errors import GardenpathError
from gardenpath_analysis.database import Database, iterate_groups, run_query
from gardenpath_analysis.design.design import CELL_COLUMNS, Design
from gardenpath_analysis.power.assumptions import resolve_assumptions
from gardenpath_analysis.power.settings import PowerSettings
from gardenpath_analysis.power.simulation import ItemCells, build_latin_square, simulate_p_values
from gardenpath_analysis.power.variances import build_default_request

ALPHA = 0.05
MAX_TRIAL_COUNT = 500_000
EXPERIMENTAL_SENTENCES = "FROM sentences WHERE study = ? AND kind = 'experimental' ORDER BY sentence_id"


def estimate_power(db: Database, settings: PowerSettings) -> tuple[pl.DataFrame, list[str]]:
    """Return a row for each number of participants, and sentences that state the assumptions."""
    assumptions = resolve_assumptions(db, settings)
    items = _list_items(db, settings, assumptions.design)
    if (trial_count := len(items) * max(settings.participants)) > MAX_TRIAL_COUNT:
        raise GardenpathError(
            f"participants times items must be at most {MAX_TRIAL_COUNT:,}; got {trial_count:,}"
        )
    requests = []
    for participant_count in settings.participants:
        trials = build_latin_square(settings.study, items, participant_count)
        if trials.rows.n_unique(["_condition", "_cell"]) < len(assumptions.design.cells):
            raise GardenpathError(
                f"{participant_count} participants and {len(items)} items leave a condition without trials"
            )
        requests.append(build_default_request(db, trials, assumptions.design))
    p_values = simulate_p_values(requests, assumptions, settings.simulations, settings.seed)
    rows = []
    for participant_count, significant_count in zip(
        settings.participants, (p_values < ALPHA).sum(axis=1).tolist(), strict=True
    ):
        proportion = stats.binomtest(significant_count, settings.simulations)
        low, high = proportion.proportion_ci(method="wilson")
        rows.append((participant_count, len(items), assumptions.effect_ms, proportion.statistic, low, high))
    notes = [
        f"Power is the share of {settings.simulations:,} simulated experiments in which "
        f"“{assumptions.contrast.name}” has p < {ALPHA} ({settings.place}), "
        "in the default mixed model of log times.",
        "Each reader sees each item once, in a Latin square. The numbers are those left after exclusions.",
        *assumptions.notes,
    ]
    if failure_count := np.isnan(p_values).sum():
        notes.append(f"{failure_count} fits failed, and count as finding nothing.")
    columns = ["participants", "items", "effect_ms", "power", "ci_low", "ci_high"]
    return pl.DataFrame(rows, columns, orient="row"), notes


def _list_items(db: Database, settings: PowerSettings, design: Design) -> list[ItemCells]:
    """Return the cells of each simulated item. Additional items repeat the study's sets of cells."""
    item_counts: Counter[ItemCells] = Counter()
    for _, sentences in iterate_groups(run_query(db, EXPERIMENTAL_SENTENCES, settings.study), "item"):
        if cells := tuple(cell for cell in design.cells if cell in sentences[CELL_COLUMNS].rows()):
            item_counts[cells] += 1
    # Each set of cells is spaced evenly, so that any prefix of the list has it in proportion.
    interleaved_items = sorted(
        ((index + 0.5) / count, cells) for cells, count in item_counts.items() for index in range(count)
    )
    item_count = settings.items or len(interleaved_items)
    return list(islice(cycle(cells for _, cells in interleaved_items), item_count))
