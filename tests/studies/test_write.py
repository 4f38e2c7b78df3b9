from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from gardenpath.errors import GardenpathError
from gardenpath.studies.format import CURRENT_FORMAT
from gardenpath.studies.read import read_study
from gardenpath.studies.write import write_study

ONE_SENTENCE = {"sentences": pl.DataFrame({"item": [1], "condition": ["a"], "sentence": ["Otters swim."]})}


def read_contents(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_study_round_trips_in_current_format(study_directory):
    study = read_study(study_directory)
    write_study(study_directory.with_name("copy"), study.settings.model_dump(), study.tables)
    copy = read_study(study_directory.with_name("copy"))
    assert copy.settings == study.settings.model_copy(update={"format": CURRENT_FORMAT})
    for name, rows in study.tables.items():
        assert_frame_equal(copy.tables[name], rows)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.text("aé,;\"'\t\n =#{", max_size=8).map(lambda text: f'"{text}x'), min_size=1, max_size=4))
def test_arbitrary_text_round_trips(tmp_path_factory, texts):
    directory = tmp_path_factory.mktemp("data") / "study"
    sentences = pl.DataFrame({"item": range(len(texts)), "condition": texts, "sentence": texts})
    write_study(directory, {"title": texts[0]}, {"sentences": sentences})
    study = read_study(directory)
    assert study.settings.title == texts[0]
    assert study.tables["sentences"]["sentence"].to_list() == texts


def test_write_replaces_tables_and_preserves_other_files(study_directory):
    (study_directory / "notes.txt").write_text("user notes")
    write_study(study_directory, {}, ONE_SENTENCE)
    assert {path.name for path in study_directory.parent.rglob("*")} == {
        "small",
        "study.yaml",
        "sentences.csv",
        "notes.txt",
    }


def test_invalid_study_modifies_no_file(study_directory):
    before = read_contents(study_directory.parent)
    with pytest.raises(GardenpathError, match=r"sentences\.csv, row 3"):
        write_study(study_directory, {}, {"sentences": pl.concat([ONE_SENTENCE["sentences"]] * 2)})
    assert read_contents(study_directory.parent) == before


@pytest.mark.parametrize(
    ("injected_error", "expected_error"), [(OSError, GardenpathError), (KeyboardInterrupt, KeyboardInterrupt)]
)
def test_failure_between_renames_restores_previous_study(
    study_directory, monkeypatch, injected_error, expected_error
):
    before = read_contents(study_directory.parent)

    def raise_error(path, target):
        assert not study_directory.exists()
        raise injected_error

    monkeypatch.setattr(Path, "replace", raise_error)
    with pytest.raises(expected_error):
        write_study(study_directory, {}, ONE_SENTENCE)
    assert read_contents(study_directory.parent) == before


@pytest.mark.parametrize("name", ["..", ".hidden", "-rf", "a b", "a;b", "a\n", "x" * 65])
def test_unsafe_study_name_is_rejected(tmp_path, name):
    with pytest.raises(GardenpathError, match="can't name a study"):
        write_study(tmp_path / "data" / name, {}, ONE_SENTENCE)
    assert not any(tmp_path.iterdir())
