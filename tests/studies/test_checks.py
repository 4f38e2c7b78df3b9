import polars as pl
import pytest

from gardenpath.studies.checks import check_sentences
from simulated_readers import AGENT_NOUNS, build_example_items


def list_warnings(rows, factors=("construction", "ambiguity")):
    return check_sentences(pl.DataFrame(rows), factors)


def build_edited_items(index, **cells):
    rows = build_example_items(8)
    rows[index] |= cells
    return rows


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (build_example_items(8)[:-1], "item 8 has no sentence in npz_unambiguous"),
        (
            build_example_items(8) + [row | {"item": "9"} for row in build_example_items(1)],
            "item 9 (nps_ambiguous) repeats item 1",
        ),
        (
            build_edited_items(3, sentence=build_example_items(1)[2]["sentence"]),
            "npz_unambiguous are the same sentence",
        ),
        (
            build_edited_items(3, sentence="When the nurse moved, the report needed more work than hoped."),
            "'expected' against 'hoped'",
        ),
        (
            build_edited_items(
                3, sentence="When the nurse moved away, the report needed more work than expected."
            ),
            "'away ,'",
        ),
        (
            build_edited_items(1, condition="nps_unamb"),
            "no sentence in nps_unambiguous, and is the only one with nps_unamb",
        ),
        (
            [row | {"sentence": f"<b>{row['sentence']}</b>"} for row in build_example_items(8)],
            "markup such as '<b>'",
        ),
        (build_edited_items(1, critical_word="6"), "different critical words"),
    ],
)
def test_one_mistake_gives_one_warning(rows, expected):
    (warning,) = list_warnings(rows)
    assert expected in warning


def build_pairs(first_phrases, second_phrases):
    """Build eight synthetic items, which cycle through the phrases of each condition."""
    return [
        {
            "item": str(index),
            "condition": condition,
            "sentence": f"Last week the {noun} {phrases[index % len(phrases)]} before the meeting had begun.",
        }
        for index, noun in enumerate(AGENT_NOUNS)
        for condition, phrases in [("a", first_phrases), ("b", second_phrases)]
    ]


@pytest.mark.parametrize(
    "rows",
    [
        build_pairs(["sent home cried"], ["who was sent home cried"] * 7 + ["that was sent home cried"]),
        build_pairs(
            ["ate a pear", "saw a dog", "had a nap"], ["ate an old pear", "saw a big dog", "had a long nap"]
        ),
        build_pairs(
            ["fled", "slept", "ran to the door"], ["shot his gun", "made the bed", "opened the window"]
        ),
        build_pairs(["left"], ["left"]),
    ],
)
def test_valid_manipulations_give_no_warning(rows):
    assert list_warnings(rows, []) == []


def test_extra_edit_in_lexical_manipulation_is_reported():
    rows = build_pairs(["fled", "slept", "ran"], ["shot", "ate", "read"])
    rows[1]["sentence"] = rows[1]["sentence"].replace("begun", "started")
    (warning,) = list_warnings(rows, [])
    assert "item 0" in warning and "'begun' against 'started'" in warning


def test_item_sets_with_disjoint_conditions_give_no_warning():
    rows = [
        row for row in build_example_items(8) if (row["construction"] == "NP/S") == (int(row["item"]) < 4)
    ]
    assert list_warnings(rows) == list_warnings(build_example_items(8)) == []
