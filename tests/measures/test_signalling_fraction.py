import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gardenpath
from gardenpath.measures.distributions import compute_signalling_fraction, solve_signalling_fraction

DISTILBERT = "distilbert/distilbert-base-cased"
GARDEN_PATH = "While Tom cooked the rice burned badly."
SAME_START_AND_LENGTH = "While Tom cooked the rice he sang."


def generate_distributions(length):
    parses = st.tuples(*[st.integers(1, 3)] * length)
    weights = st.dictionaries(parses, st.integers(1, 20), min_size=1, max_size=10)
    return weights.map(
        lambda counts: {parse: weight / sum(counts.values()) for parse, weight in counts.items()}
    )


@given(generate_distributions(2), generate_distributions(3))
def test_closed_form_matches_linear_programme(shorter, longer):
    assert compute_signalling_fraction(shorter, longer) == pytest.approx(
        solve_signalling_fraction([shorter, longer]), abs=1e-7
    )


@given(generate_distributions(1), generate_distributions(2), generate_distributions(3))
def test_window_fraction_is_at_least_every_pairwise_fraction(first, second, third):
    pairs = [(first, second), (second, third), (first, third)]
    window_fraction = solve_signalling_fraction([first, second, third])
    assert max(compute_signalling_fraction(*pair) for pair in pairs) - 1e-7 <= window_fraction <= 1


def test_signalling_fraction_matches_worked_example():
    before = {(2, 2): 0.9, (2, 3): 0.1}
    after = {(2, 2, 2): 0.2, (2, 2, 1): 0.1, (2, 3, 3): 0.7}
    assert compute_signalling_fraction(before, after) == pytest.approx(0.6)


@pytest.mark.parametrize("fill", ["independent", "zipped", "left_to_right"])
def test_values_are_independent_of_other_sentences_in_batch(fill):
    options = {"model": DISTILBERT, "fill": fill, "completions": 4, "window": 3}
    unbatched = gardenpath.score(GARDEN_PATH, "sf", **options)
    batch = ["Dogs bark.", SAME_START_AND_LENGTH, GARDEN_PATH, "Go"]
    batched = gardenpath.score(batch, "sf", **options).filter(sentence=GARDEN_PATH)
    np.testing.assert_allclose(batched["signalling_fraction"], unbatched["signalling_fraction"], atol=1e-4)
    assert unbatched["signalling_fraction"][0] == 0 < unbatched["signalling_fraction"].max() <= 1
    assert (unbatched["window_signalling_fraction"] >= unbatched["signalling_fraction"] - 1e-7).all()


def test_seed_changes_sample():
    first, second = (
        gardenpath.score(GARDEN_PATH, "sf", DISTILBERT, completions=10, seed=seed) for seed in (0, 1)
    )
    assert not first.equals(second)


def test_equal_prefixes_get_equal_values_within_an_item_but_not_between_items():
    def score_first_words(sentences):
        scored = gardenpath.score(sentences, "sf", DISTILBERT, completions=10)
        return scored.filter(pl.col("word_index") <= 5)["signalling_fraction"].reshape((2, 5)).to_list()

    pair = [GARDEN_PATH, SAME_START_AND_LENGTH]
    for single_item in (pair, pl.DataFrame({"Item": [7, 7], "sentence": pair})):
        first, second = score_first_words(single_item)
        assert first == second
    first, second = score_first_words(pl.DataFrame({"item": [7, 8], "sentence": pair}))
    assert first != second
