import shutil
from pathlib import Path

import duckdb
import pytest

from gardenpath.store.relations import insert_rows
from gardenpath.studies.fetch import STUDY_NAMES
from gardenpath.studies.read import read_studies
from gardenpath.studies.relations import build_study_relations

TABLE_DIRECTORY = Path(__file__).parents[2] / "sql/studies/tables"


@pytest.fixture
def run_query(study_directory):
    """A function that queries a database of two studies: a copy of `small` named `sap`, then `small`."""
    shutil.copytree(study_directory, study_directory.with_name("sap"))
    db = duckdb.connect()
    for name, rows in build_study_relations(read_studies(study_directory.parent)).items():
        db.execute((TABLE_DIRECTORY / f"{name}.sql").read_text())
        assert set(rows.columns) == set(db.table(name).columns)
        insert_rows(db, name, rows)
    return lambda sql: db.sql(sql).fetchall()


def test_sentences_have_cell_and_contrast_sign(run_query):
    assert run_query(
        "SELECT sentence_id, kind, construction, contrast_level, contrast_sign, cell, sentence, word_count "
        "FROM sentences WHERE study = 'small'"
    ) == [
        (4, "experimental", "all", "yes", 1, "007", "While Ann knitted the scarf slipped off her lap.", 9),
        (5, "experimental", "all", "no", -1, "007", "While Ann knitted, the scarf slipped off her lap.", 9),
        (6, "filler", "all", None, None, "all", "Otters swim.", 2),
    ]
    assert run_query("SELECT * FROM sentence_factors WHERE sentence_id > 4") == [
        (5, "length", "007"),
        (5, "ambiguity", "no"),
    ]


def test_roi_is_offset_from_critical_word_or_region(run_query):
    assert run_query(
        "SELECT list(roi ORDER BY word_index), "
        "string_agg(word, ' ' ORDER BY word_index) FILTER (in_effect_span) "
        "FROM words WHERE sentence_id > 3 GROUP BY sentence_id ORDER BY sentence_id"
    ) == [
        ([-5, -4, -3, -2, -1, 0, 1, 2, 3], "slipped off her"),
        ([-3, -3, -2, -2, -2, 0, 0, 1, 1], "slipped off"),
        ([None, None], None),
    ]


def test_foreign_keys_reference_rows_of_the_same_study(run_query):
    assert run_query("SELECT question_id, sentence_id, answers FROM questions WHERE question_id > 2") == [
        (3, 4, ["the scarf", "scarf"]),
        (4, 5, ["No"]),
    ]
    assert run_query("FROM human_answers") == [("sap", 1, 2, "Yes", False), ("small", 1, 4, "Yes", False)]
    assert run_query("SELECT * EXCLUDE (study, measure) FROM readings WHERE study = 'small'") == [
        (1, "T", 4, 6, None, 812.5),
        (1, "F", 5, None, 2, None),
        (None, "F", None, None, 4, 640),
    ]
    assert run_query("FROM user_predictors") == [("custom", 3, 2, -1.5), ("custom", 6, 2, -1.5)]


def test_missing_studies_lists_unfetched_public_studies(run_query):
    expected = set(STUDY_NAMES) - {"starter", "sap"}
    assert {name for (name,) in run_query("SELECT study FROM missing_studies")} == expected


def test_tables_are_empty_without_studies():
    assert [name for name, rows in build_study_relations([]).items() if rows.height] == ["missing_studies"]
