"""Exports a synthetic study's lists, and imports simulated results for them."""

import csv
import html
import re
from collections import Counter
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gardenpath
from gardenpath.experiments.lists import build_latin_square
from gardenpath.studies.read import read_study
from gardenpath.studies.write import build_study, write_study

SPECIAL_CHARACTER_SENTENCE = '=1+1 <b>Zoë</b> cooked, the "rice" snake_case &amp; burned @home.'
TYPED_ANSWERS = ["a filler", "otters, I think"]
QUESTION = "Did it burn, or <img src=x> & co?"
FIXED_COLUMNS = [
    "Results reception time",
    "MD5 hash of participant's IP address",
    "Controller name",
    *("Order number of item", "Inner element number", "Label", "Latin Square Group"),
    *("PennElementType", "PennElementName", "Parameter", "Value", "EventTime"),
]
CORRECTNESS_COLUMN = "Whether or not answer was correct (NULL if N/A)"


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 3)), min_size=1, max_size=3))
def test_lists_contain_each_item_once_and_balance_conditions(designs):
    sentences = [
        {"item": f"{design}-{item}", "condition": f"c{design}-{condition}", "sentence": "A word."}
        for design, (condition_count, cycle_count) in enumerate(designs)
        for item in range(condition_count * cycle_count)
        for condition in range(condition_count)
    ]
    rows = build_latin_square(
        build_study(Path("synthetic"), {}, {"sentences": pl.DataFrame(sentences)})
    ).trials
    for _, trials in rows.group_by("group"):
        assert sorted(trials["item"]) == sorted({row["item"] for row in sentences})
        counts = Counter(trials["condition"])
        assert all(
            counts[f"c{design}-{condition}"] == cycle_count
            for design, (condition_count, cycle_count) in enumerate(designs)
            for condition in range(condition_count)
        )
    sentence_counts = rows.group_by("item", "condition").len()
    assert sentence_counts.height == len(sentences)
    assert sentence_counts.group_by("item").agg(pl.n_unique("len"))["len"].max() == 1


@pytest.fixture
def repo(tmp_path):
    for name in ("dvc.yaml", "params.yaml"):
        (tmp_path / name).touch()
    sentences = [
        {"item": item, "condition": condition, "sentence": f"{text} {condition}", "kind": "experimental"}
        for item, text in {"1": "While Ann | knitted it slipped", "=2": SPECIAL_CHARACTER_SENTENCE}.items()
        for condition in ("no_comma", "-comma")
    ]
    sentences += [
        {"item": kind, "condition": kind, "sentence": f"-A {kind} swims.", "kind": kind}
        for kind in ("filler", "practice")
    ]
    questions = [
        {"item": "=2", "condition": name, "question": QUESTION, "answers": "No", "kind": "yes_no"}
        for name in ("no_comma", "-comma")
    ]
    questions += [
        {
            "item": "filler",
            "condition": "filler",
            "question": "Who swims?",
            "answers": "A filler|filler",
            "kind": "span",
        }
    ]
    write_study(
        tmp_path / "data/pilot",
        {},
        {"sentences": pl.DataFrame(sentences), "questions": pl.DataFrame(questions)},
    )
    return tmp_path


def simulate_results(experiment):
    """Return the results file that PennController writes for `experiment`, with one participant per list."""
    log_calls = re.findall(r'\.log\("(\w+)", (.*row\.(\w+))', experiment.script.read_text())
    lines = []
    with experiment.items.open(encoding="utf-8") as file:
        trials = [
            {key: re.sub(r"^'(?=[=+@-])", "", text) for key, text in row.items()}
            for row in csv.DictReader(file)
        ]
    for order, trial in enumerate(trials):
        logged_values = {
            name: html.escape(trial[key], False) if "escapeHtmlText" in code else trial[key]
            for name, code, key in log_calls
        }
        words = [re.sub("^@", "\u2060@", word) for word in trial["sentence"].split()]
        rows = [
            (
                "Controller-DashedSentence",
                "DashedSentence",
                position,
                word,
                {"Reading time": 300 + position, "Newline?": "false"},
            )
            for position, word in enumerate(words, 1)
        ]
        if trial["question_kind"] == "yes_no":
            rows.append(
                ("Controller-Question", "Question", logged_values["question"], "No", {CORRECTNESS_COLUMN: 1})
            )
        elif trial["question_kind"] == "span":
            rows.append(("TextInput", "answer", "Final", TYPED_ANSWERS[int(trial["group"]) - 1], {}))
        for *element, extra in rows:
            prefix = [
                1700000000 + int(trial["group"]),
                "ab" * 16,
                "PennController",
                order,
                0,
                trial["kind"],
                "NULL",
            ]
            lines += [
                f"# {number}. {name}."
                for number, name in enumerate([*FIXED_COLUMNS, *logged_values, *extra, "Comments"], 1)
            ]
            cells = [*prefix, *element, 1700000000000, *logged_values.values(), *extra.values(), "NULL"]
            lines.append(",".join(str(cell).replace(",", "%2C") for cell in cells))
    return "\n".join(lines)


def test_results_of_exported_experiment_import_without_options(repo):
    before = read_study(repo / "data/pilot").tables
    experiment = gardenpath.export("pilot", repo / "experiment", repo)
    assert "2 lists of 4 trials" in str(experiment)
    assert "\n1,'=2,'-comma," in experiment.items.read_text()
    (repo / "results.csv").write_text(simulate_results(experiment), encoding="utf-8")
    gardenpath.add(repo / "results.csv", "pilot", repo)
    after = read_study(repo / "data/pilot").tables
    for table in ("sentences", "questions"):
        assert after[table].equals(before[table])
    readings = after["readings"]
    assert readings.height == sum(len(text.split()) for text in experiment.lists["sentence"])
    assert (readings["value"] == 300 + readings["word_index"]).all()
    assert readings["participant"].n_unique() == 2
    assert Counter(after["answers"]["question", "answer"].rows()) == {
        (QUESTION, "No"): 2,
        **{("Who swims?", answer): 1 for answer in TYPED_ANSWERS},
    }


def test_export_rejects_existing_files_data_directory_and_unknown_study(repo):
    gardenpath.export("pilot", repo / "out", repo).script.write_text("my edits")
    for study, output_directory, expected in [
        ("pilot", "out", "already exists"),
        ("pilot", "data/x", "inside data/"),
        ("missing", "new", "no study missing"),
    ]:
        with pytest.raises(gardenpath.GardenpathError, match=expected):
            gardenpath.export(study, repo / output_directory, repo)
    assert (repo / "out/main.js").read_text() == "my edits"
    assert not (repo / "new").exists()
