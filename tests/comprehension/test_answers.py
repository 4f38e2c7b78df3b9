"""Scoring, accuracy differences, item agreement and mixed models, on simulated answers."""

import numpy as np
import polars as pl
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from comprehension.synthetic_answers import (
    IS_AMBIGUOUS,
    PARAMS,
    SENTENCE,
    STUDY,
    create_answers,
    fetch_tuples,
    insert_model_answers,
    insert_study,
    insert_with_constants,
)
from gardenpath_analysis.comprehension import answer_models, scoring
from gardenpath_analysis.comprehension.accuracy_deltas import compute_accuracy_deltas, store_accuracy_deltas
from gardenpath_analysis.comprehension.analyses import ANALYSES
from gardenpath_analysis.comprehension.factors import read_factors
from gardenpath_analysis.comprehension.item_agreement import store_item_agreement
from gardenpath_analysis.internals import probe_models

IS_GARDEN_PATH = pl.col("condition").str.starts_with("GP")


def cross_participants(questions, participants):
    return questions.join(pl.DataFrame({"participant": participants}), how="cross")


def assign_latin_square(questions, participant_count):
    rows = cross_participants(questions, range(1, participant_count + 1))
    return rows.filter((pl.col("participant") + pl.col("item").cast(int) + pl.col("question_id")) % 4 == 0)


def insert_human_answers(db, answers, **constants):
    insert_with_constants(db, "human_answers", answers, study=STUDY, **constants)


def insert_yes_no_answers(db, answers, raw_p_yes=0.5, **constants):
    run = {"entry": "lm", "model": "synthetic/lm", "revision": "main"}
    insert_with_constants(db, "yes_no_answers", answers, **run, raw_p_yes=raw_p_yes, **constants)


def test_analyses_run_on_an_empty_database_and_on_one_item(db):
    analyses = (*ANALYSES, probe_models.ANALYSIS)
    for analysis in analyses:
        analysis.run(db, PARAMS)
    answers = create_answers(insert_study(db, item_count=1), True)
    insert_model_answers(db, answers)
    insert_human_answers(db, answers, participant=1)
    for analysis in analyses:
        analysis.run(db, PARAMS)
    assert fetch_tuples(db, "SELECT DISTINCT delta, ci_low FROM qa_accuracy_deltas") == [(0, None)]
    assert fetch_tuples(db, "SELECT DISTINCT pearson_r FROM qa_item_agreement") == [(None,)]
    assert fetch_tuples(db, "SELECT bool_and(failure LIKE '%does not vary%') FROM mixed_models") == [(True,)]


def test_computed_answers_supersede_published_answers(db):
    questions = insert_study(db, item_count=1)
    insert_model_answers(db, create_answers(questions, ~IS_AMBIGUOUS))
    published_answers = create_answers(questions, True)
    for model in ("synthetic/reader", "synthetic/other"):
        insert_with_constants(db, "published_answers", published_answers, model=model, recorded_correct=True)
    scoring.store_answer_scores(db, PARAMS)
    assert fetch_tuples(db, "SELECT count(*) FROM qa_results GROUP BY model") == [(4,), (4,)]
    assert fetch_tuples(db, "SELECT count(*) FROM qa_results_by_source") == [(12,)]
    assert fetch_tuples(db, "SELECT sum(n_responses) FROM qa_accuracy GROUP BY model") == [(4,), (4,)]
    assert fetch_tuples(
        db,
        "SELECT responder, avg(accuracy) FROM qa_accuracy_by_scoring "
        "WHERE scoring = 'strict' GROUP BY 1 ORDER BY 1",
    ) == [("synthetic/other (authors)", 1), ("synthetic/reader", 0.5)]
    assert fetch_tuples(db, "SELECT n_questions, same_answers FROM qa_agreement_with_authors") == [(4, 2)]


def test_two_entries_of_one_model_are_distinct_responders(db):
    answers = create_answers(insert_study(db, item_count=1), True)
    insert_model_answers(db, answers, entry="exact")
    insert_model_answers(db, answers, entry="fast")
    assert fetch_tuples(db, "SELECT DISTINCT responder FROM qa_results ORDER BY 1") == [
        ("synthetic/reader (exact)",),
        ("synthetic/reader (fast)",),
    ]


def test_human_answers_have_strict_lenient_and_recorded_scores(db):
    insert_study(db, item_count=1)
    answers = {
        "participant": [1, 2, 3, 4, 5],
        "answer": ["The cook", "cok", SENTENCE, None, None],
        "recorded_correct": [True, False, True, True, None],
    }
    insert_human_answers(db, pl.DataFrame(answers), question_id=1)
    scoring.store_answer_scores(db, PARAMS)
    assert fetch_tuples(
        db, "SELECT correct, lenient_correct, error_type FROM human_qa_results ORDER BY participant"
    ) == [
        (True, True, None),
        (False, True, None),
        (False, False, "echo"),
        (True, True, None),
        (False, False, "blank"),
    ]
    proportions = fetch_tuples(db, "SELECT DISTINCT share_of_errors, share_of_responses FROM qa_error_types")
    assert proportions == [(0.5, 0.2)]
    (interval,) = fetch_tuples(
        db, "SELECT ci_low, ci_high FROM qa_accuracy_by_scoring WHERE scoring = 'recorded'"
    )
    assert interval == pytest.approx(proportion_confint(3, 4, method="wilson"))


def test_yes_no_accuracy_has_model_and_human_accuracy(db):
    insert_study(db, item_count=2, question_kind="yes_no")
    model_answers = pl.DataFrame({"question_id": [1, 5], "p_yes": [0.2, 0.6]})
    insert_yes_no_answers(db, model_answers, raw_p_yes=0.9, prior_p_yes=0.9)
    human_answers = {
        "participant": [1, 2, 3, 4],
        "answer": ["no", "Yes", "F", None],
        "recorded_correct": [None, None, True, True],
    }
    insert_human_answers(db, pl.DataFrame(human_answers), question_id=1)
    scoring.store_answer_scores(db, PARAMS)
    (row,) = fetch_tuples(
        db, "SELECT accuracy, raw_accuracy, mean_p_correct, yes_rate, human_accuracy FROM yes_no_accuracy"
    )
    assert row == pytest.approx((0.5, 0, 0.6, 0.5, 0.75))


@pytest.mark.parametrize(
    ("is_yes_response", "simple_criterion", "expected"),
    [
        (IS_GARDEN_PATH, "question_type", (20, 1, 1, True)),
        (IS_GARDEN_PATH, "filler", (20, 1, 1, True)),
        (IS_GARDEN_PATH, "human_accuracy", (20, 1, 1, True)),
        (IS_GARDEN_PATH, None, (0, None, 1, None)),
        (pl.lit(True), "question_type", (20, 1, 0, False)),
        (IS_GARDEN_PATH & IS_AMBIGUOUS, "question_type", (20, 0.5, 0.5, False)),
    ],
)
def test_competence_requires_accuracy_on_simple_questions_and_discrimination(
    db, is_yes_response, simple_criterion, expected
):
    """The garden-path questions have the answer Yes, and are simple by `simple_criterion`."""
    questions = insert_study(db, item_count=10, question_kind="yes_no")
    predicate = "sentence_id IN (SELECT sentence_id FROM sentences WHERE condition LIKE 'GP%')"
    db.execute(f"UPDATE questions SET answers = ['Yes'] WHERE {predicate}")
    if simple_criterion == "question_type":
        db.execute(f"UPDATE questions SET question_type = 'Simple' WHERE {predicate}")
    elif simple_criterion == "filler":
        db.execute(f"UPDATE sentences SET kind = 'filler' WHERE {predicate}")
    elif simple_criterion == "human_accuracy":
        trials = cross_participants(questions, range(5))
        insert_human_answers(db, trials.select("question_id", "participant", recorded_correct=IS_GARDEN_PATH))
    insert_yes_no_answers(db, questions.select("question_id", p_yes=is_yes_response.cast(float)))
    scoring.store_answer_scores(db, PARAMS)
    columns = "n_simple, simple_accuracy, discrimination, can_answer"
    assert fetch_tuples(db, f"SELECT {columns} FROM yes_no_competence") == [expected]


def test_true_accuracies_correlate_at_the_noise_ceiling(db):
    rng = np.random.default_rng(0)
    questions = insert_study(db, item_count=1000, question_kind="yes_no")
    questions = questions.with_columns(
        true_accuracy=pl.Series(rng.uniform(0.1, 0.5, len(questions))) + 0.4 * IS_AMBIGUOUS
    )
    trials = cross_participants(questions, range(10))
    is_correct = pl.col("true_accuracy") > pl.Series(rng.random(len(trials)))
    insert_human_answers(db, trials.select("question_id", "participant", recorded_correct=is_correct))
    insert_yes_no_answers(db, questions.select("question_id", p_yes=1 - pl.col("true_accuracy")))
    scoring.store_answer_scores(db, PARAMS)
    store_item_agreement(db, PARAMS)
    correlations, noise_ceilings = np.transpose(
        fetch_tuples(db, "SELECT pearson_r, noise_ceiling FROM qa_item_agreement")
    )
    assert noise_ceilings == pytest.approx(correlations, abs=0.04)
    assert np.ptp(noise_ceilings) > 0.15


def test_model_delta_matches_a_paired_t_test_over_items(db):
    questions = insert_study(db, item_count=30)
    is_correct = np.random.default_rng(0).random((30, 4)) < [0.3, 0.8, 0.7, 0.9]
    insert_model_answers(db, create_answers(questions, pl.Series(is_correct.ravel())))
    insert_model_answers(db, create_answers(questions, True), "synthetic/perfect", "perfect")
    scoring.store_answer_scores(db, PARAMS)
    store_accuracy_deltas(db, PARAMS.model_copy(update={"bootstrap_samples": 4000}))
    for predicate, condition_weights, offset in [
        ("factor = 'ambiguity' AND within_level = 'all'", [0.5, -0.5, 0.5, -0.5], 0),
        ("factor = 'structure' AND within_level = 'ambiguous'", [1, 0, -1, 0], 0),
        ("baseline = 'synthetic/perfect'", [0.25] * 4, -1),
    ]:
        item_deltas = is_correct @ np.array(condition_weights) + offset
        ((delta, *interval),) = fetch_tuples(
            db,
            f"""SELECT delta, ci_low, ci_high FROM qa_accuracy_comparisons
            WHERE responder = 'synthetic/reader' AND scoring = 'strict' AND question_type = 'all'
                AND {predicate}""",
        )
        assert delta == pytest.approx(item_deltas.mean())
        assert interval == pytest.approx(stats.ttest_1samp(item_deltas, 0).confidence_interval(), abs=0.01)


def test_human_standard_error_includes_participant_and_item_variance(db):
    rng = np.random.default_rng(0)
    trials = assign_latin_square(insert_study(db, item_count=24), 32).with_columns(
        responder=pl.lit("people"), question_type=pl.lit("agent_matrix")
    )
    factors = read_factors(db, STUDY)
    params = PARAMS.model_copy(update={"bootstrap_samples": 200})
    ambiguity_codes = trials.select(IS_AMBIGUOUS - 0.5).to_series().to_numpy()
    simulations = []
    for _ in range(100):
        participant_slopes = rng.normal(0, 1.5, 33)[trials["participant"]]
        item_slopes = rng.normal(0, 1.5, 24)[trials["item"].cast(int)]
        log_odds = (participant_slopes + item_slopes) * ambiguity_codes
        responses = trials.with_columns(correct=log_odds + rng.logistic(size=trials.height) > 0)
        simulations.append(compute_accuracy_deltas(responses, factors, params))
    deltas = pl.concat(simulations).filter(factor="ambiguity", question_type="all", within_factor="all")
    assert deltas["std_error"].mean() == pytest.approx(deltas["delta"].std(), rel=0.25)


@pytest.fixture
def simulated_effects_db(db):
    """Return a database where ambiguity lowers the log odds by 0.7 for participants, and 3.5 for a model."""
    rng = np.random.default_rng(0)
    questions = insert_study(db, item_count=40)

    def simulate_answers(rows, effect, *extra_columns):
        log_odds = rows.select((IS_AMBIGUOUS - 0.5) * effect).to_series()
        return create_answers(rows, log_odds + rng.logistic(size=rows.height) > 0, *extra_columns)

    insert_human_answers(db, simulate_answers(assign_latin_square(questions, 20), -0.7, "participant"))
    insert_model_answers(db, simulate_answers(questions, -3.5))
    scoring.store_answer_scores(db, PARAMS)
    return db


def test_mixed_models_recover_human_and_model_effects_and_their_difference(simulated_effects_db):
    answer_models.fit_answer_models(simulated_effects_db, PARAMS)
    terms = simulated_effects_db.sql("FROM mixed_models JOIN mixed_model_terms USING (fit_id)").pl()
    for analysis, responder, term, true_effect in [
        ("answers", "people", "ambiguity", -0.7),
        ("answers", "synthetic/reader", "ambiguity", -3.5),
        ("model_against_people", "synthetic/reader", "is_model:ambiguity", -2.8),
        ("model_against_people", "synthetic/reader", "is_model:structure", 0),
    ]:
        (row,) = terms.filter(analysis=analysis, name=f"{responder}, all, span", term=term).to_dicts()
        assert row["ci_low"] < true_effect < row["ci_high"]
        assert (row["p_value"] < 0.05) == (true_effect != 0)


def test_item_agreement_matches_scipy_pearson_r(simulated_effects_db):
    store_item_agreement(simulated_effects_db, PARAMS)
    questions = simulated_effects_db.sql("FROM qa_question_accuracy").pl()
    accuracies = pl.col("model_p_correct", "human_accuracy")
    centred_accuracies = accuracies - accuracies.mean().over("condition")
    expected = {
        "questions": stats.pearsonr(*questions.select(accuracies)).statistic,
        "within_cells": stats.pearsonr(*questions.select(centred_accuracies)).statistic,
    }
    actual = dict(fetch_tuples(simulated_effects_db, "SELECT comparison, pearson_r FROM qa_item_agreement"))
    assert actual == pytest.approx(expected)
