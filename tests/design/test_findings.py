"""A finding's claim agrees with the study's tests. The participants are simulated."""

import numpy as np
import polars as pl
import pytest

from gardenpath_analysis.predictors import reading_time_findings
from simulated_designs import CRITICAL_WORD, build_latin_square, convert_to_study, cross_factors
from synthetic_studies import cross_conditions, sample_noise

DESIGN = cross_factors(ambiguity=["ambiguous", "unambiguous"])


def simulate_word_times(effects_ms, slower_condition="ambiguous"):
    """Return a row for each word. `slower_condition` adds `effects_ms` from the critical word on."""
    trials = build_latin_square(DESIGN, 20, 16).join(pl.DataFrame({"word_index": range(1, 10)}), how="cross")
    effect_ms = pl.col("word_index").replace_strict(dict(enumerate(effects_ms, CRITICAL_WORD)), default=0)
    baseline_ms = pl.Series(np.random.RandomState(0).normal(400, 40, trials.height).round())
    return trials.with_columns(
        rt=pl.lit(baseline_ms)
        + 5 * pl.col("participant")
        + effect_ms * (pl.col("condition") == slower_condition)
    )


def compute_finding(analysis_db, trials, **study_options):
    """Analyse `trials`, and return the claim and figures of the only finding."""
    analysis_db.load_studies(convert_to_study(analysis_db, DESIGN, trials, **study_options))
    analysis_db.run_analyses("design_models")
    ((claim, figures),) = analysis_db.list_design_findings("s")
    return claim, figures


def test_spillover_effect_is_significant_and_reported_in_milliseconds(analysis_db):
    claim, figures = compute_finding(analysis_db, simulate_word_times([0, 120, 30]))
    assert "a clear effect of ambiguity (“ambiguous” is read more slowly than “unambiguous”)" in claim
    effect = analysis_db.fetch_row("FROM reading_effects")
    assert (effect["estimate"], effect["estimate_unit"]) == (pytest.approx(50, abs=6), "ms per word")
    assert effect["summed_ms"] == pytest.approx(
        analysis_db.fetch_value("SELECT avg(effect_ms) FROM human_effects")
    )
    assert f"is {effect['estimate']:.0f} ms per word [" in figures
    assert f"or {effect['summed_ms']:.0f} ms summed" in figures
    estimates_by_roi = analysis_db.fetch_mapping(
        "SELECT roi, estimate FROM reading_contrasts WHERE response = 'rt'"
    )
    assert estimates_by_roi[None] == pytest.approx(np.mean([estimates_by_roi[roi] for roi in range(3)]))
    assert f"{estimates_by_roi[1]:.0f} ms [" in figures
    log_test = analysis_db.fetch_row("FROM reading_contrasts WHERE response = 'log_rt' AND roi IS NULL")
    assert (effect["p_value"], effect["fit_id"]) == (log_test["p_value"], log_test["fit_id"])


def test_negative_effect_is_reported_as_faster_reading(analysis_db):
    claim, _ = compute_finding(analysis_db, simulate_word_times([60, 60, 60], slower_condition="unambiguous"))
    assert "“ambiguous” is read faster than “unambiguous”" in claim


def add_outlier(trials):
    is_outlier = (
        (pl.col("participant") == 1) & (pl.col("item") == 2) & (pl.col("word_index") == CRITICAL_WORD)
    )
    return trials.with_columns(rt=pl.when(is_outlier).then(90_000).otherwise("rt"))


def test_outlier_is_excluded_from_tests_and_item_effects_and_counted(analysis_db):
    claim, _ = compute_finding(analysis_db, add_outlier(simulate_word_times([60, 60, 60])))
    assert "a clear effect" in claim
    assert analysis_db.fetch_value("SELECT estimate FROM reading_effects") == pytest.approx(60, abs=6)
    assert analysis_db.fetch_value("SELECT min(effect_ms) FROM human_effects") > 0
    counts = analysis_db.fetch_mapping("SELECT outcome, n_readings FROM reading_exclusions")
    assert counts["too long to be reading"] == 1


def test_direction_comes_from_log_times_without_default_bounds(analysis_db):
    plan = {"exclusions": {"default_bounds": False}}
    claim, figures = compute_finding(
        analysis_db, add_outlier(simulate_word_times([60, 60, 60])), analysis=plan
    )
    assert analysis_db.fetch_value("SELECT outcome FROM reading_exclusions") == "kept"
    assert analysis_db.fetch_value("SELECT estimate FROM reading_effects") < 0
    assert "“ambiguous” is read more slowly" in claim and "a few extreme ones sway" in figures


@pytest.mark.parametrize(
    ("measure", "region", "typical_value", "included_values", "excluded_values", "exclusions"),
    [
        ("self_paced", 1, 400, [100, 7000], [99, 7001], {}),
        ("self_paced", 2, 400, [100, 15000], [99, 15001], {}),
        ("first_fixation", 2, 200, [50, 2000], [49, 2001], {}),
        ("fixation_count", 1, 2, [1, 9], [], {}),
        ("self_paced", 1, 400, [100, 30000], [99], {"max_rt_ms": 30000}),
    ],
)
def test_default_bounds_depend_on_measure_and_region_length(
    analysis_db, measure, region, typical_value, included_values, excluded_values, exclusions
):
    trials = build_latin_square(DESIGN, 4, 2)
    values = [
        *included_values,
        *excluded_values,
        *[typical_value] * (8 - len(included_values + excluded_values)),
    ]
    trials = trials.with_columns(rt=pl.Series(values), region=region, measure=pl.lit(measure))
    analysis_db.load_studies(
        convert_to_study(
            analysis_db, DESIGN, trials, sentence="a | b c d e f", analysis={"exclusions": exclusions}
        )
    )
    sql = "SELECT value, exclusion FROM screened_readings WHERE exclusion IS NOT NULL"
    assert sorted(analysis_db.fetch_mapping(sql)) == excluded_values


def test_region_readings_and_predictors_use_the_same_span(analysis_db):
    trials = simulate_word_times([0]).filter(pl.col("word_index") <= 4).rename({"word_index": "region"})
    analysis_db.load_studies(
        convert_to_study(analysis_db, DESIGN, trials, sentence="a b c d | e f | g h i | j")
    )
    predictor_id = analysis_db.add_predictor(
        "p", lambda word: word["word_index"] * (word["condition"] == "ambiguous")
    )
    analysis_db.run_analyses("design_models")
    assert analysis_db.fetch_value("SELECT DISTINCT place_size FROM design_effects WHERE place = 'span'") == 2
    sql = f"SELECT DISTINCT effect FROM predictor_effects WHERE predictor_id = {predictor_id}"
    assert analysis_db.fetch_value(sql) == 5 + 6 + 7 + 8 + 9


@pytest.mark.parametrize(("p_value", "ci_low", "verdict"), [(0.08, 0.1, "no clear"), (0.03, -0.1, "a clear")])
def test_logistic_significance_comes_from_p_value_not_interval(analysis_db, p_value, ci_low, verdict):
    trials = simulate_word_times([60]).filter(word_index=CRITICAL_WORD)
    compute_finding(
        analysis_db, trials.with_columns(rt=(pl.col("rt") > 480).cast(int), measure=pl.lit("regressions"))
    )
    assert analysis_db.fetch_value("SELECT test FROM reading_effects") == "likelihood ratio"
    analysis_db.db.execute("UPDATE design_tests SET p_value = ?, ci_low = ?", [p_value, ci_low])
    ((claim, _),) = analysis_db.list_design_findings("s")
    assert f"show {verdict} effect" in claim


@pytest.mark.parametrize(
    ("levels", "plan", "effect", "expected_text"),
    [
        (["yes", "no"], {}, 1, "the difference “cue: yes - no” comes out lower in NP/Z than in NP/S"),
        (["yes", "no"], {"garden_path": "no"}, 1, "NP/Z garden paths come out harder"),
        (["unambiguous", "ambiguous"], {}, 1, "NP/Z garden paths come out harder"),
        (["unambiguous", "ambiguous"], {}, -1, "“cue: unambiguous - ambiguous” comes out higher in NP/Z"),
    ],
)
def test_garden_path_is_reported_only_if_level_is_identified_and_effect_is_positive(
    analysis_db, levels, plan, effect, expected_text
):
    """`effect` is added to the second of `levels`, and is five times as large in NP/Z."""
    cues = dict(zip(["unambiguous", "ambiguous"], levels, strict=True))
    sentences = [{"cue": cues[row.pop("ambiguity")]} | row for row in cross_conditions(8)]
    settings = {
        "factors": {"construction": ["NP/Z", "NP/S"], "cue": levels},
        "contrast": "cue",
        "analysis": plan,
    }
    analysis_db.load_studies(analysis_db.build_study("s", settings, sentences=sentences))
    noise = sample_noise(0)
    analysis_db.add_predictor(
        "surprisal", lambda word: noise(word) + effect * {"Z_a": 5, "S_a": 1}.get(word["condition"], 0)
    )
    analysis_db.run_analyses("constructions")
    (finding,) = reading_time_findings.CONSTRUCTIONS.create_findings(analysis_db.db)
    assert expected_text in finding.claim
    assert finding.figures.startswith("The difference is −") == ("lower" in expected_text)
