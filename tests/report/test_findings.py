"""Each finding's text follows the direction and significance of its result. All values are synthetic."""

import re

import pytest

from gardenpath_analysis.runner import store_findings
from report.synthetic_study import TITLE, TRUE_EFFECT_MS
from synthetic_studies import SETTINGS, cross_conditions, sample_noise


def compute_findings(analysis_db, section):
    store_findings(analysis_db.db)
    return [row["finding"] for row in analysis_db.fetch_rows("FROM findings") if row["section"] == section]


def insert_partial_row(analysis_db, table, **row):
    """Insert `row` into `table`, with a dummy value in each NOT NULL column that it omits."""
    required_columns = analysis_db.fetch_rows(
        f"FROM duckdb_columns() WHERE table_name = '{table}' AND NOT is_nullable"
    )
    analysis_db.add_rows(table, {column["column_name"]: "1" for column in required_columns} | row)


@pytest.fixture
def predictor_key(analysis_db):
    """Load a user's study with one predictor, and return the columns that identify both."""
    analysis_db.load_studies(analysis_db.build_study("mine", SETTINGS, sentences=cross_conditions(2)))
    predictor_id = analysis_db.add_predictor("surprisal", sample_noise(0))
    return {"study": "mine", "predictor_id": predictor_id, "predictor": "surprisal", "label": "surprisal"}


@pytest.mark.parametrize(
    ("delta", "ci_low", "ci_high", "expected_verb", "expected_figures"),
    [
        (-0.2, -0.3, -0.1, "lower", "−20 points [−30, −10]"),
        (0.2, 0.1, 0.3, "raise", "20 points [10, 30]"),
        (-0.2, -0.5, 0.002, "do not clearly change", "−20 points [−50, 0.20]"),
        (0.0, -0.045, 0.045, "do not clearly change", "0.0 points [−4.5, 4.5]"),
        (0.0, None, None, "do not clearly change", "0 points (no interval)"),
        (-0.2, None, None, "do not clearly change", "−20 points (no interval)"),
    ],
)
@pytest.mark.usefixtures("predictor_key")
def test_accuracy_claim_follows_the_lenient_confidence_interval(
    analysis_db, delta, ci_low, ci_high, expected_verb, expected_figures
):
    row = {"study": "mine", "question_kind": "span", "responder": "people", "factor": "ambiguity"}
    row |= {"level": "ambiguous", "question_type": "all", "within_factor": "all"}
    insert_partial_row(
        analysis_db, "qa_accuracy_comparisons", **row, scoring="strict", delta=0.9, ci_low=0.8, ci_high=1.0
    )
    insert_partial_row(
        analysis_db,
        "qa_accuracy_comparisons",
        **row,
        scoring="lenient",
        delta=delta,
        ci_low=ci_low,
        ci_high=ci_high,
    )
    (text,) = compute_findings(analysis_db, "comprehension")
    assert f"ambiguous sentences {expected_verb} the accuracy of people." in text
    assert text.endswith(f"is {expected_figures} for people.")


@pytest.mark.parametrize(
    ("competence", "exclusion_note"),
    [
        ("0.9, 0.5, TRUE", None),
        ("0.52, 0.2, FALSE", "No claim is made of b, which gets 52% of the simple questions right."),
        ("1.0, 0.02, FALSE", "but says yes only 2 points more often when that is right than when not."),
        ("NULL, 0.5, NULL", "as there are too few simple questions to show that it can answer."),
    ],
)
@pytest.mark.usefixtures("predictor_key")
def test_yes_no_claim_separates_question_types_and_excludes_models_that_cannot_answer(
    analysis_db, competence, exclusion_note
):
    analysis_db.db.execute(f"""CREATE OR REPLACE VIEW yes_no_competence AS FROM (VALUES ('a/b', {competence}))
        AS models (responder, simple_accuracy, discrimination, can_answer)""")
    row = {"study": "mine", "question_kind": "yes_no", "factor": "ambiguity", "scoring": "lenient"}
    row |= {"level": "ambiguous", "within_factor": "all"}
    for question_type, responder, delta in [
        ("hard", "people", -0.2),
        ("hard", "a/b", 0.2),
        ("all", "people", 0.5),
    ]:
        interval = {"delta": delta, "ci_low": delta - 0.1, "ci_high": delta + 0.1}
        responder_columns = {"responder": responder, "source": "people" if responder == "people" else "run"}
        insert_partial_row(
            analysis_db,
            "qa_accuracy_comparisons",
            **row,
            **interval,
            **responder_columns,
            question_type=question_type,
        )
    (text,) = compute_findings(analysis_db, "comprehension")
    claim = "hard type, ambiguous sentences lower the accuracy of people"
    assert claim + ("." if exclusion_note else ", but raise the accuracy of b.") in text
    assert text.endswith(exclusion_note or "for b.")


@pytest.mark.parametrize(
    ("pearson_r", "p_value", "cell_count", "expected_phrase"),
    [
        (0.9, 0.01, 16, "follow surprisal more"),
        (0.9, 0.2, 16, "do not clearly follow surprisal more"),
        (0.6, 0.01, 16, "follow surprisal no more"),
        (0.9, 0.01, 6, None),
    ],
)
def test_correlation_claim_compares_with_the_baseline(
    analysis_db, predictor_key, pearson_r, p_value, cell_count, expected_phrase
):
    row = {
        "pearson_r": pearson_r,
        "partial_p_value": p_value,
        "n_cells": cell_count,
        "baseline": "word_count",
        "baseline_r": 0.8,
    }
    insert_partial_row(analysis_db, "reading_time_correlations", **predictor_key, **row)
    texts = compute_findings(analysis_db, "reading-times")
    assert len(texts) == (expected_phrase is not None)
    for text in texts:
        assert f"times {expected_phrase} closely than word count" in text
        assert f"r is 0.80 for word count and {pearson_r:.2f} for surprisal" in text


@pytest.mark.parametrize(
    ("npz_effect", "expected_phrase"), [(5, "harder"), (1, "easier"), (3.5, "not clearly harder or easier")]
)
def test_construction_claim_follows_the_confidence_interval(
    analysis_db, predictor_key, npz_effect, expected_phrase
):
    test_row = {"construction": "NP/Z", "other_construction": "NP/S", "is_chosen": True, "p_value": 0.5}
    insert_partial_row(
        analysis_db,
        "construction_tests",
        **predictor_key,
        **test_row,
        effect=npz_effect,
        other_effect=3,
        ci_low=npz_effect - 4,
        ci_high=npz_effect - 2,
    )
    (text,) = compute_findings(analysis_db, "constructions")
    assert f"NP/Z garden paths come out {expected_phrase} than NP/S ones under surprisal." in text


def test_construction_finding_reports_sensitivity_to_settings(analysis_db, predictor_key):
    test_row = predictor_key | {
        "construction": "NP/Z",
        "other_construction": "NP/S",
        "effect": 5,
        "other_effect": 3,
    }
    insert_partial_row(
        analysis_db, "construction_tests", **test_row, is_chosen=True, p_value=0.004, ci_low=1, ci_high=3
    )
    insert_partial_row(
        analysis_db, "construction_tests", **test_row, is_chosen=False, p_value=0.77, ci_low=-1, ci_high=3
    )
    (text,) = compute_findings(analysis_db, "constructions")
    assert "For surprisal, that depends on the settings." in text and "p runs from .004 to .77" in text


@pytest.mark.parametrize(
    ("held_out_r", "held_out_r_low", "pearson_r", "expected_claim"),
    [
        (0.7, 0.2, 0.7, "surprisal tells how hard each item is."),
        (0.3, 0.1, 0.3, "no predictor tells how hard an item is better than its construction does."),
        (0.7, 0.2, -0.7, "surprisal (lower for harder items) tells how hard each item is."),
        (0.6, 0.0, 0.6, "no predictor clearly tells how hard each item is."),
    ],
)
def test_leaderboard_claim_requires_a_significant_correlation_above_the_baseline(
    analysis_db, predictor_key, held_out_r, held_out_r_low, pearson_r, expected_claim
):
    insert_partial_row(
        analysis_db,
        "item_effect_scores",
        **predictor_key,
        held_out_r=held_out_r,
        held_out_r_low=held_out_r_low,
        held_out_r_high=0.9,
        pearson_r=pearson_r,
    )
    insert_partial_row(
        analysis_db,
        "item_effect_scores",
        study="mine",
        predictor="construction_only",
        held_out_r=0.5,
        held_out_r_low=0.1,
    )
    (text,) = compute_findings(analysis_db, "leaderboard")
    assert text.startswith(f"In “mine”, {expected_claim} ") and "against 0.50 for the construction" in text


def test_first_finding_reports_the_simulated_interaction_of_the_user_study(analyzed_db):
    finding = analyzed_db.fetch_row("FROM findings WHERE position = 1")
    assert finding["section"] == "study-mine"
    assert finding["claim"].startswith(f"Readers of “{TITLE}” show a clear interaction of ambiguity and")
    assert finding["evidence"] == "reading_effects-mine"
    (effect_ms,) = re.findall(
        r"\(construction: NP/Z - NP/S\)” is [^;]* or (\d+) ms summed", finding["finding"]
    )
    assert int(effect_ms) == pytest.approx(TRUE_EFFECT_MS, abs=30)
