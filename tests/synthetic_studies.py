"""Synthetic stimuli and readings for the tests of the analyses."""

import numpy as np

FACTORS = {"construction": ["NP/Z", "NP/S"], "ambiguity": ["ambiguous", "unambiguous"]}
SETTINGS = {"factors": FACTORS, "contrast": "ambiguity"}


def cross_conditions(item_count, sentence="a | bb ccc | dd e fff | g.", **critical_position):
    """Return each item in four conditions. `critical_position` is critical_word or critical_region."""
    return [
        {
            "item": str(item),
            "condition": f"{construction[-1]}_{ambiguity[0]}",
            "construction": construction,
            "ambiguity": ambiguity,
            "sentence": sentence,
            **(critical_position or {"critical_region": 3}),
        }
        for item in range(1, item_count + 1)
        for construction in FACTORS["construction"]
        for ambiguity in FACTORS["ambiguity"]
    ]


def build_fillers(item_count, seed=0):
    rng = np.random.default_rng(seed)
    return [
        {
            "item": f"f{item}",
            "condition": "filler",
            "kind": "filler",
            "sentence": " ".join("x" * length for length in rng.integers(1, 9, rng.integers(8, 13))),
        }
        for item in range(item_count)
    ]


def build_reading(sentence, value, **columns):
    """Return a self-paced reading of `sentence`, with `columns` such as participant, region or word_index."""
    return {
        "measure": "self_paced",
        "item": sentence["item"],
        "condition": sentence["condition"],
        "value": value,
    } | columns


def sample_noise(seed):
    """Return a `compute_value` for `AnalysisDatabase.add_predictor` that is uniform on [0, 1)."""
    rng = np.random.default_rng(seed)
    return lambda word: rng.random()
