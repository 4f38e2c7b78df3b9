"""Exclusions, contrasts and models of a user's study. All data are synthetic."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from gardenpath.importing import add
from gardenpath.studies.read import read_study
from simulated_readers import PLANTED_INTERACTION_MS, PLANTED_MS, build_example_items, simulate_pcibex
from synthetic_studies import SETTINGS, build_fillers, build_reading, cross_conditions

INTERACTION = "(ambiguity: ambiguous - unambiguous) x (construction: NP/Z - NP/S)"


def fetch_contrasts(analysis_db, where="response = 'rt'"):
    return {
        row["contrast"]: row
        for row in analysis_db.fetch_rows(f"FROM reading_contrasts WHERE roi = 0 AND {where}")
    }


def test_simulated_interaction_is_recovered_from_pcibex_file(analysis_db, tmp_path):
    items = build_example_items()
    pl.DataFrame(items).write_csv(tmp_path / "items.csv")
    (tmp_path / "results.csv").write_text(simulate_pcibex(items))
    add([tmp_path / "items.csv", tmp_path / "results.csv"], "pilot", tmp_path / "data")
    analysis_db.load_studies(read_study(tmp_path / "data" / "pilot"))
    analysis_db.run_analyses("design_models")

    interactions = analysis_db.fetch_rows(
        "FROM reading_contrasts WHERE kind = 'interaction' AND response = 'rt' ORDER BY roi"
    )
    sign = 1 if "NP/Z - NP/S" in interactions[0]["contrast"] else -1
    for row, proportion in zip(interactions, (1, 0.5, 0, 0.5), strict=True):
        assert row["ci_low"] < sign * proportion * PLANTED_INTERACTION_MS < row["ci_high"]
        assert (row["p_value"] < 0.001) == (proportion > 0)
    critical_contrasts = fetch_contrasts(analysis_db, "response = 'rt'")
    for construction, condition in (("NP/S", "nps_ambiguous"), ("NP/Z", "npz_ambiguous")):
        simple_effect = critical_contrasts[
            f"ambiguity: ambiguous - unambiguous | construction = {construction}"
        ]
        assert simple_effect["estimate"] == pytest.approx(PLANTED_MS[condition], abs=15)
    assert (
        analysis_db.fetch_value("SELECT count(*) FROM mixed_models WHERE failure IS NULL AND converged")
        == 4 * 2 + 1
    )
    assert analysis_db.fetch_mapping("SELECT kind, outcome FROM reading_exclusions")["filler"] == "kept"


def test_each_exclusion_is_counted_once(analysis_db):
    sentences = cross_conditions(1) + build_fillers(1)
    target, filler = sentences[0], sentences[-1]
    values = [
        (1, 1, 50),
        (1, 2, 100),
        (1, 3, 5000),
        (1, 4, None),
        (2, 1, 50),
        (2, 2, 400),
        (3, 1, 0),
        (3, 2, 700),
    ]
    trials = [
        build_reading(target, value, participant=participant, region=region)
        for participant, region, value in values
    ]
    trials += [
        build_reading(target, 50, participant=1, region=1, measure="go_past"),
        build_reading(target, 9, region=2),
    ]
    question_keys = [
        {"item": sentence["item"], "condition": sentence["condition"], "question": "Q?"}
        for sentence in (target, filler)
    ]
    questions = [
        row | {"kind": "yes_no", "question_type": "check", "answers": "Yes"} for row in question_keys
    ]
    # Participant 1 misreads only the garden path, and participant 2 only the filler.
    answers = [
        row | {"participant": participant, "recorded_correct": (participant + index) % 2 == 0}
        for participant in (1, 2)
        for index, row in enumerate(question_keys)
    ]
    rules = {
        "min_rt_ms": 100,
        "max_rt_ms": 3000,
        "min_accuracy": 0.8,
        "by_measure": {"go_past": {"min_rt_ms": 40}},
    }
    settings = SETTINGS | {"analysis": {"exclusions": rules}}
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", settings, sentences=sentences, readings=trials, questions=questions, answers=answers
        )
    )
    analysis_db.run_analyses("")
    assert analysis_db.fetch_mapping(
        "SELECT outcome, n_readings FROM reading_exclusions WHERE measure = 'self_paced'"
    ) == {
        "kept": 2,
        "below min_rt_ms": 1,
        "above max_rt_ms": 1,
        "skipped": 1,
        "no time": 1,
        "participant below min_accuracy": 2,
        "finer readings exist": 1,
    }
    assert analysis_db.fetch_mapping("SELECT measure, rt_ms FROM segment_reading_times") == {
        "self_paced": 400,
        "go_past": 50,
    }


def test_accuracy_is_computed_from_answers_without_recorded_scores(analysis_db):
    question_keys = [
        {"item": sentence["item"], "condition": sentence["condition"], "question": "Q?"}
        for sentence in cross_conditions(1)
    ]
    questions = [row | {"kind": "yes_no", "answers": "Yes"} for row in question_keys]
    answer_texts = ["Yes", "yes", "No", "Yes"]
    answers = [
        row | {"participant": 1, "answer": answer}
        for row, answer in zip(question_keys, answer_texts, strict=True)
    ]
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", SETTINGS, sentences=cross_conditions(1), questions=questions, answers=answers
        )
    )
    analysis_db.run_analyses("answer_scores")
    assert analysis_db.fetch_value("SELECT accuracy FROM participant_accuracy") == 0.75


def test_within_item_means_match_paired_t_test(analysis_db):
    sentences = [sentence for sentence in cross_conditions(10) if sentence["construction"] == "NP/Z"]
    rng = np.random.default_rng(0)
    times = rng.normal(600, 80, (10, 1)) + rng.normal([40, 0], 30, (10, 2))
    means = [
        build_reading(sentence, time, region=3)
        for sentence, time in zip(sentences, times.ravel(), strict=True)
    ]
    analysis_db.load_studies(
        analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(10), readings=means)
    )
    analysis_db.run_analyses("design_models")
    for response, values in (("rt", times), ("log_rt", np.log(times))):
        (row,) = fetch_contrasts(analysis_db, f"response = '{response}'").values()
        assert (row["statistic"], row["p_value"]) == pytest.approx(
            tuple(stats.ttest_rel(*values.T)), rel=0.01
        )
    mean = analysis_db.fetch_row("FROM reading_condition_means WHERE condition = 'Z_a'")
    assert (mean["ci_low"], mean["ci_high"]) == pytest.approx(
        tuple(stats.ttest_1samp(times[:, 0], 0).confidence_interval())
    )


def test_between_item_means_match_independent_t_test(analysis_db):
    sentences = [
        sentence
        for sentence in cross_conditions(12)
        if sentence["condition"] == ("Z_a" if int(sentence["item"]) <= 6 else "Z_u")
    ]
    times = np.random.default_rng(0).normal(600, 80, 12)
    means = [build_reading(sentence, time, region=3) for sentence, time in zip(sentences, times, strict=True)]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences, readings=means))
    analysis_db.run_analyses("design_models")
    (row,) = fetch_contrasts(analysis_db).values()
    assert row["p_value"] == pytest.approx(stats.ttest_ind(times[:6], times[6:]).pvalue, rel=0.01)


def test_condition_means_give_estimates_and_no_tests(analysis_db):
    means = {"Z_a": 1000, "Z_u": 600, "S_a": 700, "S_u": 650}
    rows = [
        {"measure": "self_paced", "condition": name, "region": 3, "value": ms} for name, ms in means.items()
    ]
    analysis_db.load_studies(
        analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(3), readings=rows)
    )
    analysis_db.run_analyses()
    rows_by_contrast = fetch_contrasts(analysis_db)
    assert rows_by_contrast[INTERACTION]["estimate"] == 350
    assert rows_by_contrast["ambiguity: ambiguous - unambiguous"]["estimate"] == 225
    assert {(row["p_value"], row["ci_low"]) for row in rows_by_contrast.values()} == {(None, None)}
    assert (
        analysis_db.fetch_mapping(
            "SELECT condition, estimate FROM reading_condition_means WHERE ci_low IS NULL"
        )
        == means
    )


def analyse_three_by_two(analysis_db, analysis, missing_conditions=()):
    """Analyse a 3 x 2 design, and return each condition's mean.

    Every participant reads every sentence, so a model's contrast equals that of the cell means.
    """
    factors = {"verb": ["high", "mid", "low"], "comma": ["no", "yes"]}
    sentences = [
        {
            "item": item,
            "condition": f"{verb}_{comma}",
            "verb": verb,
            "comma": comma,
            "sentence": "a b c",
            "critical_word": 2,
        }
        for item in "123"
        for verb in factors["verb"]
        for comma in factors["comma"]
        if f"{verb}_{comma}" not in missing_conditions
    ]
    rng = np.random.default_rng(0)
    trials = [
        build_reading(sentence, rng.normal(400 + 20 * participant, 40), participant=participant, word_index=2)
        for participant in range(1, 7)
        for sentence in sentences
    ]
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", {"factors": factors, "analysis": analysis}, sentences=sentences, readings=trials
        )
    )
    analysis_db.run_analyses("design_models")
    return dict(pl.DataFrame(trials).group_by("condition").agg(pl.mean("value")).iter_rows())


FORMULAS = {
    "full": "rt ~ verb * comma + (1 | participant)",
    "log": "log_rt ~ comma + (1 + comma | participant)",
}


def test_formulas_and_contrasts_come_from_the_plan(analysis_db):
    planned_contrasts = {"high against the rest": {"high_no": 1, "mid_no": -0.5, "low_no": -0.5}}
    means = analyse_three_by_two(analysis_db, {"formulas": FORMULAS, "contrasts": planned_contrasts})
    estimates = {name: row["estimate"] for name, row in fetch_contrasts(analysis_db).items()}
    assert estimates["high against the rest"] == pytest.approx(
        means["high_no"] - (means["mid_no"] + means["low_no"]) / 2
    )
    assert estimates["verb: mid - low | comma = yes"] == pytest.approx(means["mid_yes"] - means["low_yes"])
    interaction = means["high_no"] - means["high_yes"] - means["mid_no"] + means["mid_yes"]
    assert estimates["(comma: no - yes) x (verb: high - mid)"] == pytest.approx(interaction)
    assert set(analysis_db.fetch_mapping("SELECT formula_name, 1 FROM reading_contrasts")) == {"full", "log"}
    # A formula without `verb` has no contrast that involves it.
    assert not any(
        name.startswith(("verb", "(")) for name in fetch_contrasts(analysis_db, "response = 'log_rt'")
    )


def test_design_with_missing_cell_is_modelled_by_condition(analysis_db):
    means = analyse_three_by_two(
        analysis_db, {"formulas": {"log": FORMULAS["log"]}}, missing_conditions=["low_yes"]
    )
    estimates = {name: row["estimate"] for name, row in fetch_contrasts(analysis_db).items()}
    assert estimates["verb: high - low"] == pytest.approx(means["high_no"] - means["low_no"])
    assert "comma: no - yes | verb = low" not in estimates


def test_regressions_use_logistic_model(analysis_db):
    sentences = [sentence for sentence in cross_conditions(12) if sentence["construction"] == "NP/Z"]
    rng = np.random.default_rng(0)
    trials = [
        build_reading(
            sentence,
            int(rng.random() < (0.5 if sentence["condition"] == "Z_a" else 0.2)),
            participant=participant,
            region=3,
            measure="regressions",
        )
        for participant in range(1, 31)
        for index, sentence in enumerate(sentences)
        if (index + participant + index // 2) % 2
    ]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences, readings=trials))
    analysis_db.run_analyses()
    row = analysis_db.fetch_row("FROM reading_contrasts WHERE roi = 0")
    assert (row["response"], row["test"]) == ("regression", "likelihood ratio")
    assert 0 < row["ci_low"] < np.log(4) < row["ci_high"]
    assert analysis_db.fetch_rows("FROM human_effects") == []


def test_words_of_critical_region_are_averaged_per_trial(analysis_db):
    trials = [
        build_reading(cross_conditions(1)[0], ms, participant=1, word_index=word_index)
        for word_index, ms in ((4, 300), (5, 500), (6, None), (7, 900))
    ]
    analysis_db.load_studies(
        analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(1), readings=trials)
    )
    analysis_db.run_analyses()
    assert analysis_db.fetch_mapping("SELECT roi, value FROM roi_readings") == {0: 400, 1: 900}
    assert analysis_db.fetch_value("SELECT count(*) FROM mixed_models WHERE failure IS NOT NULL") == 6


def test_missing_critical_word_is_stored_as_model_failure(analysis_db):
    sentences = cross_conditions(1, critical_word=None)
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", SETTINGS, sentences=sentences, readings=[build_reading(sentences[0], 300, region=1)]
        )
    )
    analysis_db.run_analyses()
    assert (
        analysis_db.fetch_value("SELECT failure FROM mixed_models") == "no critical word or region is marked"
    )


@pytest.mark.parametrize(("relative_effect", "is_tested"), [(1e-6, False), (1e-3, True)])
def test_float32_rounding_error_is_not_tested_as_an_effect(analysis_db, relative_effect, is_tested):
    sentences = cross_conditions(12, "a b c d e f", critical_word=3)
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences))
    rng = np.random.default_rng(0)
    analysis_db.add_predictor(
        "p", lambda word: 10 * (1 + relative_effect * rng.random() * (word["condition"] == "S_a"))
    )
    analysis_db.run_analyses("norming")
    row = analysis_db.fetch_row(
        "FROM predictor_contrasts WHERE predictor = 'p' AND kind = 'interaction' AND roi = 0"
    )
    assert (row["estimate"] != 0, (row["p_value"] or 1) < 0.05) == (is_tested, is_tested)


def test_items_are_normed_without_human_data(analysis_db):
    sentences = cross_conditions(12, "a b c d e f", critical_word=3)
    for sentence in sentences:
        if sentence["condition"] == "S_a":
            sentence["sentence"] = "a b ccc d e f"
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences))
    values = np.random.default_rng(0).random((12, 4))
    values[4, 0] = 9
    analysis_db.add_predictor("p", lambda word: values.ravel()[word["sentence_id"] - 1] * (word["roi"] == 0))
    analysis_db.run_analyses("norming")

    expected = stats.ttest_1samp(values @ [1, -1, -1, 1], 0)
    for roi in ("roi = 0", "roi IS NULL"):
        row = analysis_db.fetch_row(
            f"FROM predictor_contrasts WHERE predictor = 'p' AND kind = 'interaction' AND {roi}"
        )
        assert (row["t"], row["p_value"]) == pytest.approx(tuple(expected))
    npz_filter, nps_filter = (
        f"contrast = 'ambiguity: ambiguous - unambiguous | construction = NP/{name}'" for name in "ZS"
    )
    outlier = analysis_db.fetch_row(f"FROM item_norms WHERE is_outlier AND {npz_filter}")
    effects = values[:, 0] - values[:, 1]
    robust_z = (effects[4] - np.median(effects)) / stats.median_abs_deviation(effects, scale="normal")
    assert (outlier["item"], outlier["robust_z"]) == ("5", pytest.approx(robust_z, rel=1e-4))
    balance_sql = "SELECT difference, is_balanced FROM item_balance WHERE predictor = 'word_length' AND "
    assert (
        analysis_db.fetch_mapping(balance_sql + npz_filter),
        analysis_db.fetch_mapping(balance_sql + nps_filter),
    ) == (
        {0: True},
        {2: False},
    )
