"""The main relations have no duplicate rows, so simple aggregates are correct. The data are synthetic."""

import pytest

from synthetic_studies import SETTINGS, build_reading, cross_conditions


@pytest.fixture(autouse=True)
def load_word_and_region_studies(analysis_db):
    sentences = cross_conditions(2)

    def build_study(name, position):
        rows = [
            build_reading(row, 300 + 10 * participant, participant=participant, **position)
            for row in sentences
            for participant in (1, 2)
        ]
        return analysis_db.build_study(name, SETTINGS, sentences=sentences, readings=rows)

    analysis_db.load_studies(
        build_study("by_word", {"word_index": 4}), build_study("by_region", {"region": 3})
    )


def add_surprisal_run(analysis_db, entry, model, revision, offset, order=1):
    analysis_db.add_provenance(entry, revision, order, stage="surprisal")
    names = {
        "entry": entry,
        "model": model,
        "revision": revision,
        "label": f"surprisal ({entry}, {revision})",
    }
    analysis_db.add_predictor("surprisal", lambda word: offset + word["word_index"], **names)


def test_trials_has_one_row_per_reading_with_its_segments_predictors(analysis_db):
    add_surprisal_run(analysis_db, "other", "organization/other", "main", 100)
    add_surprisal_run(analysis_db, "gpt2", "gpt2", "main", 0)
    analysis_db.run_analyses("")
    analysis_db.create_wide_views()
    result = analysis_db.db.sql("""
        SELECT study, text, surprisal, "surprisal (other, main)", word_length, count(*), avg(rt_ms)
        FROM trials WHERE ambiguity = 'ambiguous' AND construction = 'NP/Z' GROUP BY ALL ORDER BY ALL
    """)
    assert result.fetchall() == [
        ("by_region", "dd e fff", 15, 315, 6, 4, 315),
        ("by_word", "dd", 4, 104, 2, 4, 315),
    ]
    assert analysis_db.fetch_value("SELECT count(*) FROM trials") == analysis_db.fetch_value(
        "SELECT count(*) FROM readings"
    )


def test_item_effects_are_unique_and_latest_checkpoint_is_featured(analysis_db):
    for order, revision in enumerate(["step1000", "step143000", "step9000"], start=1):
        add_surprisal_run(analysis_db, "pythia", "pythia", revision, 0, order)
    analysis_db.run_analyses("")
    assert analysis_db.fetch_mapping("SELECT DISTINCT predictor, label FROM featured_predictors") == {
        "surprisal": "surprisal (pythia, step143000)"
    }
    counts_sql = "SELECT count(*) AS n FROM predictor_effects GROUP BY study, predictor_id, item, cell"
    assert analysis_db.fetch_rows(f"SELECT DISTINCT n FROM ({counts_sql})") == [{"n": 1}]
