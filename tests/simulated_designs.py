"""Simulates participants in factorial designs. No value is human.

The draws come from numpy's legacy `RandomState`, whose stream never changes, so stored R values stay valid.
"""

from itertools import product

import numpy as np
import polars as pl

SENTENCE = "When she moved the report needed more work today."
CRITICAL_WORD = 6


def cross_factors(missing_conditions=(), **factors):
    """Return a design: each factor's levels, and each condition's level of every factor."""
    cells = {
        "_".join(levels): dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())
    }
    return factors, {name: cell for name, cell in cells.items() if name not in missing_conditions}


def build_latin_square(design, participant_count, item_count, between_factor=None):
    """Return a row for each trial. Each participant sees only one level of `between_factor`."""
    factors, cells = design
    rows = []
    for participant, item in product(range(participant_count), range(item_count)):
        conditions, offset = list(cells), participant
        if between_factor:
            levels = factors[between_factor]
            offset, level_index = divmod(participant, len(levels))
            conditions = [name for name in cells if cells[name][between_factor] == levels[level_index]]
        condition = conditions[(offset + item) % len(conditions)]
        rows.append(
            {"participant": participant + 1, "item": item + 1, "condition": condition} | cells[condition]
        )
    return pl.DataFrame(rows)


def simulate_log_times(trials, rng, effects=None):
    """Return log times with random intercepts and slopes, whose variance differs between conditions.

    `effects` maps a condition to its fixed effect in log ms.
    """
    cell_indices = trials["condition"].rank("dense").to_numpy() - 1
    log_times = 6 + np.array([(effects or {}).get(condition, 0.0) for condition in trials["condition"]])
    slope_sds = np.linspace(0.04, 0.14, cell_indices.max() + 1)
    for group, intercept_sd in (("participant", 0.2), ("item", 0.08)):
        group_indices = trials[group].to_numpy() - 1
        group_count = group_indices.max() + 1
        log_times += rng.normal(0, intercept_sd, group_count)[group_indices]
        log_times += rng.normal(0, slope_sds, (group_count, slope_sds.size))[group_indices, cell_indices]
    return log_times + rng.normal(0, 0.2, log_times.size)


def simulate_trials(design, participant_count=24, item_count=24, effects=None, between_factor=None, seed=0):
    """Return the trials' times at the critical word, with 5% of the trials missing at random."""
    rng = np.random.RandomState(seed)
    trials = build_latin_square(design, participant_count, item_count, between_factor)
    trials = trials.with_columns(
        rt=np.exp(simulate_log_times(trials, rng, effects)).round(), word_index=CRITICAL_WORD
    )
    return trials.filter(rng.rand(trials.height) > 0.05)


def convert_to_study(analysis_db, design, trials, name="s", analysis=None, sentence=SENTENCE):
    """Return a study with the plan `analysis`, in which every item has `sentence` in every condition."""
    factors, cells = design
    sentences = [
        {"item": item, "condition": condition, "sentence": sentence, "critical_word": CRITICAL_WORD} | cell
        for item in trials["item"].unique().sort()
        for condition, cell in cells.items()
    ]
    position_columns = [column for column in ("word_index", "region") if column in trials.columns]
    measure = "measure" if "measure" in trials.columns else pl.lit("self_paced")
    readings = trials.select(
        "participant", "item", "condition", *position_columns, value="rt", measure=measure
    )
    settings = {"factors": factors, "contrast": next(iter(factors)), "analysis": analysis or {}}
    return analysis_db.build_study(name, settings, sentences=sentences, readings=readings)
