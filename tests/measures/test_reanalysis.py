import pytest

import gardenpath
from gardenpath.measures.parse_samples import Sample
from gardenpath.measures.reanalysis import find_arc_changes


def build_samples(*counted_parses):
    return [Sample("", 1.0, heads, labels) for count, heads, labels in counted_parses for _ in range(count)]


# "Tom cooked rice", then a fourth word.
RICE_AS_OBJECT = ((2, 2, 2, 2), ("nsubj", "ROOT", "dobj", "advmod"))
RICE_AS_SUBJECT = ((2, 2, 4, 2), ("nsubj", "ROOT", "nsubj", "ccomp"))


def test_undoing_a_built_arc_costs_its_probability_loss():
    before = build_samples((3, *RICE_AS_OBJECT), (1, *RICE_AS_SUBJECT))
    after = build_samples((4, *RICE_AS_SUBJECT))
    assert find_arc_changes(before, after, 4) == [(3, pytest.approx(0.75), (2, "dobj"), (4, "nsubj"))]


def test_attaching_a_word_with_a_future_head_has_no_cost():
    before = build_samples((1, *RICE_AS_OBJECT), (3, *RICE_AS_SUBJECT))
    after = build_samples((4, *RICE_AS_OBJECT))
    assert find_arc_changes(before, after, 4) == []


def test_attaching_a_root_to_the_main_clause_has_no_cost():
    # "While Tom cooked", in a truncated continuation and in a complete one.
    truncated = build_samples((4, (3, 3, 3, 3), ("mark", "nsubj", "ROOT", "advmod")))
    complete = build_samples((4, (3, 3, 5, 5, 5), ("mark", "nsubj", "advcl", "nsubj", "ROOT")))
    assert find_arc_changes(truncated, complete, 4) == []


def test_garden_path_costs_more_than_control_at_critical_verb():
    sentences = ["While the man hunted the deer ran away.", "While the man hunted, the deer ran away."]
    options = {"model": "distilbert/distilgpt2", "completions": 6}
    scored = gardenpath.score(sentences, "reanalysis", **options)
    garden_path, control = scored.filter(word="ran")["reanalysis"]
    assert garden_path > control + 0.3
    assert gardenpath.score(sentences[1], "reanalysis", **options).equals(
        scored.filter(sentence=sentences[1])
    )
