"""Compares each part of an analysis plan with R's results from the raw rows. The data are simulated."""

import re

import numpy as np
import polars as pl
import pytest
import vl_convert

from design.full_study import ROWS, build_full_study, load_full_study
from gardenpath_analysis.design.participant_groups import find_participant_groups
from gardenpath_analysis.design.section import build_study_section
from gardenpath_analysis.report.blocks import load_section

NO_GROUPS = {"groups": []}
R_PRELUDE = """
    rows$a <- ifelse(rows$ambiguity == "ambiguous", 0.5, -0.5)
    rows$g <- ifelse(rows$language_group == "L1", 0.5, -0.5)
    centred <- function(x) x - mean(x)
    items <- function(rows) rows[rows$condition != "filler", ]
    at <- function(rows, words) items(rows)[items(rows)$word_index %in% words, ]
    means <- function(rows) aggregate(cbind(rt, a) ~ participant + item, rows, mean)
    tests <- function(formula, rows) coef(summary(lmer(formula, rows, control = exact)))[-1, , drop = FALSE]
    slopes <- y ~ a + (1 + a || participant) + (1 + a || item)
"""


def fetch_tests(
    analysis_db, response="log_rt", analysis_region="position 0", where="kind != 'simple effect'"
):
    sql = f"""SELECT estimate, std_error, df, statistic, p_value FROM design_tests
        WHERE response = '{response}' AND place = '{analysis_region}' AND is_main AND {where}
        ORDER BY test_order"""
    return np.array(analysis_db.db.sql(sql).fetchall())


def approximate_matrix(expected):
    return pytest.approx(np.array(expected), rel=2e-3, abs=1e-7)


@pytest.mark.parametrize(
    ("plan", "r_code"),
    [
        pytest.param(
            {"formulas": {"adaptation": "ambiguity * trial"}},
            """x <- transform(at(rows, 4), x = centred(trial))
            tests(log(rt) ~ a * x + (1 + a * x || participant) + (1 + a * x || item), x)""",
            id="adaptation",
        ),
        pytest.param(
            {},
            "tests(log(rt) ~ a * g + (1 + a || participant) + (1 + a * g || item), at(rows, 4))",
            id="default model with a group",
        ),
        pytest.param(
            {
                "formulas": {"norms": "log_rt ~ ambiguity * verb_bias"},
                "transforms": {"verb_bias": ["log", "z"]},
            },
            """x <- transform(at(rows, 4), x = c(scale(log(verb_bias))))
            tests(log(rt) ~ a * x + (1 + a * x || participant) + (1 + a || item), x)""",
            id="item norms",
        ),
        pytest.param(
            {
                "formulas": {
                    "words": "rt ~ ambiguity + surprisal + word_length_lag2 + log_rt_lag1 + (1 | participant)"
                }
            },
            """x <- transform(at(rows, 4), length = at(rows, 2)$word_length, before = log(at(rows, 3)$rt))
            tests(log(rt) ~ a + surprisal + length + before + (1 | participant), x)""",
            id="predictors and earlier words",
        ),
    ],
)
def test_formula_variables_match_lmertest(analysis_db, evaluate_in_r, plan, r_code):
    load_full_study(analysis_db, plan)
    analysis_db.run_analyses("design_models")
    assert fetch_tests(analysis_db) == approximate_matrix(evaluate_in_r(ROWS, R_PRELUDE + r_code))


def test_group_simple_effects_match_emmeans(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """fit <- lmer(rt ~ ambiguity * language_group + (1 + a || participant) + (1 + a * g || item),
            at(rows, 4), control = exact)
        as.matrix(summary(pairs(emmeans(fit, ~ ambiguity | language_group)))[3:7])""",
    )
    load_full_study(analysis_db)
    analysis_db.run_analyses("design_models")
    assert fetch_tests(analysis_db, "rt", where="held LIKE 'language_group%'") == approximate_matrix(expected)
    ((claim, _),) = analysis_db.list_design_findings("s")
    assert "a clear interaction of ambiguity and language group" in claim


@pytest.mark.parametrize(
    ("plan", "modified_columns", "expected"),
    [
        ({}, {}, ["language_group"]),
        (NO_GROUPS, {}, []),
        ({"groups": "list"}, {}, ["list"]),
        ({"exclusions": {"keep_if": {"language_group": "L1"}}}, {}, []),
        ({}, {"language_group": pl.col("list")}, []),
        ({}, {"language_group": pl.when(pl.col("participant") > 1).then("language_group")}, []),
    ],
)
def test_only_between_participant_factors_are_detected_as_groups(
    analysis_db, plan, modified_columns, expected
):
    load_full_study(analysis_db, plan, rows=ROWS.with_columns(**modified_columns))
    assert find_participant_groups(analysis_db.db, "s") == expected


@pytest.mark.parametrize(
    ("sd_within", "r_columns"),
    [("participant", "participant"), (["condition", "position"], "condition, word_index")],
)
def test_max_sd_exclusions_match_r(analysis_db, evaluate_in_r, sd_within, r_columns):
    expected = evaluate_in_r(
        ROWS,
        f"""rows <- rows[rows$rt <= 650, ]
        z <- with(rows, ave(rt, {r_columns}, FUN = function(x) c(scale(x))))
        list(excluded_count = sum(abs(z) > 2), mean = mean(rows$rt[abs(z) <= 2]))""",
    )
    load_full_study(analysis_db, {"exclusions": {"max_rt_ms": 650, "max_sd": 2, "sd_within": sd_within}})
    assert (
        analysis_db.fetch_value("SELECT count(*) FROM screened_readings WHERE exclusion = 'beyond max_sd'")
        == expected["excluded_count"]
    )
    assert analysis_db.fetch_value("SELECT avg(value) FROM kept_readings") == pytest.approx(expected["mean"])


def test_exclusions_are_applied_in_order_and_reported_in_methods(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """rows <- rows[!rows$participant %in% c(3, 7), ]
        rows <- rows[rows$language_group == "L1" & rows$age < 55, ]
        participant_count <- length(unique(rows$participant))
        rows <- rows[rows$item != 5, ]
        trials <- nrow(at(rows, 1))
        early <- sum(at(rows, 1)$trial <= 2)
        wrong <- sum(at(rows, 1)$trial > 2 & at(rows, 1)$correct == 0)
        answers <- nrow(at(rows[rows$trial > 2, ], 1))
        rows <- rows[rows$trial > 2 & rows$correct == 1, ]
        list(participant_count = participant_count,
            trials = trials, early = early, wrong = wrong, answers = answers,
            slow = sum(items(rows)$rt > 600), times = nrow(items(rows)),
            tests = tests(slopes, transform(at(rows[rows$rt <= 600, ], 4), y = log(rt))))""",
    )
    rules = {
        "participants": [3, 7],
        "items": 5,
        "keep_if": {"language_group": "l1"},
        "drop_if": {"age": {"min": 55}, "trial": [1, 2]},
        "wrong_answers": True,
        "max_rt_ms": 600,
    }
    load_full_study(analysis_db, {"exclusions": rules}, has_responses=True)
    analysis_db.run_analyses("design_models")
    assert fetch_tests(analysis_db) == approximate_matrix(expected["tests"])
    assert (
        analysis_db.fetch_value("SELECT n FROM mixed_models WHERE family = 'binomial'") == expected["answers"]
    )
    analysis_db.run_analyses("write_up")
    methods = analysis_db.fetch_value("SELECT text FROM write_up WHERE part = 'methods'")
    trials, times = expected["trials"], expected["times"]
    for expected_text in [
        "The study had 32 participants. We excluded 2 that the analysis plan lists",
        f"for which language group was not “l1”, which left {expected['participant_count']}.",
        "12 experimental items in 2 conditions (ambiguity: ambiguous, unambiguous), and 4 fillers",
        "We excluded 1 item that",
        f"Of the remaining {trials} experimental trials",
        f"{expected['wrong']} ({expected['wrong'] / trials:.1%}) with a wrong answer",
        f"{expected['early']} ({expected['early'] / trials:.1%}) for which trial was",
        f"Of the {times:,} self paced times",
        f"{expected['slow']} ({expected['slow'] / times:.1%}) above 600 ms",
    ]:
        assert expected_text in methods


def test_residual_reading_times_match_r(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """rows$rt <- unsplit(lapply(split(rows, rows$participant), \\(x) resid(lm(rt ~ word_length, x))),
            rows$participant)
        list(sd = sd(rows$rt), tests = tests(slopes, transform(means(at(rows, 4:6)), y = rt)))""",
    )
    load_full_study(analysis_db, {"formulas": {"residual": "residual_rt ~ ambiguity"}})
    analysis_db.run_analyses("design_models")
    assert fetch_tests(analysis_db, "residual_rt", "span") == approximate_matrix(expected["tests"])
    assert analysis_db.fetch_value("SELECT tested_response FROM reading_effects") == "residual_rt"
    analysis_db.create_wide_views()
    assert analysis_db.fetch_value("SELECT stddev_samp(residual_rt_ms) FROM trials") == pytest.approx(
        expected["sd"]
    )


def test_word_readings_give_region_tests_and_word_profiles(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """region <- function(words) tests(slopes, transform(means(at(rows, words)), y = log(rt)))
        cells <- aggregate(rt ~ participant + condition + word_index, items(rows), mean)
        cells$normed <- cells$rt - ave(cells$rt, cells$participant, cells$word_index)
        errors <- aggregate(normed ~ condition + word_index, cells, \\(x) sd(x) / sqrt(32) * sqrt(2 / 1))
        list(span = region(4:5), after = region(6), start = region(1:3),
            means = aggregate(rt ~ condition + word_index, cells, mean)$rt,
            margins = errors$normed * qt(0.975, 31))""",
    )
    regions = {"after": {"words": 1}, "start": {"marked": [1]}}
    load_full_study(analysis_db, NO_GROUPS | {"regions": regions}, critical_columns={"critical_region": 2})
    analysis_db.run_analyses("design_models")
    for analysis_region in ("span", "after", "start"):
        assert fetch_tests(analysis_db, analysis_region=analysis_region) == approximate_matrix(
            expected[analysis_region]
        )
    profile = pl.DataFrame(analysis_db.fetch_rows("FROM reading_profiles ORDER BY distance, condition"))
    assert profile["estimate"].to_list() == pytest.approx(expected["means"])
    assert (profile["ci_high"] - profile["estimate"]).to_list() == pytest.approx(expected["margins"])
    assert profile.filter("is_critical")["distance"].unique().to_list() == [0, 1]

    analysis_db.create_wide_views()
    figure = load_section(build_study_section(analysis_db.db, "s"), analysis_db.db).blocks[0]
    svg = vl_convert.vegalite_to_svg(figure.chart)
    assert all(f">{word}<" in svg for word in profile["example"])
    assert svg.count('aria-roledescription="rect mark"') == 2


def test_binary_ratings_use_logistic_model(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """trials <- items(rows[rows$word_index == 1, ])
        fit <- glmer(update(slopes, I(rating > 4) ~ .), trials, binomial, glmerControl(optimizer = "bobyqa"))
        c(fixef(fit)[2], anova(update(fit, ~ . - a), fit)$Chisq[2])""",
    )
    load_full_study(analysis_db, NO_GROUPS, has_responses=True)
    analysis_db.db.execute("UPDATE ratings SET rating = (rating > 4)::INTEGER")
    analysis_db.run_analyses("design_models")
    assert fetch_tests(analysis_db, "rating", "sentence")[0, [0, 3]] == pytest.approx(expected, rel=0.005)
    _, (claim, figures) = analysis_db.list_design_findings("s")
    assert "“ambiguous” is rated 1 less often than “unambiguous”" in claim and " log odds [" in figures


def test_accuracy_and_rating_models_match_r(analysis_db, evaluate_in_r):
    expected = evaluate_in_r(
        ROWS,
        R_PRELUDE
        + """trials <- rows[rows$word_index == 1, ]
        trials$z <- ave(trials$rating, trials$participant, FUN = function(x) c(scale(x)))
        fit <- glmer(update(slopes, correct ~ .), items(trials), binomial, glmerControl(optimizer = "bobyqa"))
        list(rating = tests(update(slopes, rating ~ .), items(trials)),
            z_rating = tests(update(slopes, z ~ .), items(trials)),
            accuracy = c(fixef(fit)[2], anova(update(fit, ~ . - a), fit)$Chisq[2]),
            means = aggregate(correct ~ condition, items(trials), mean)$correct)""",
    )
    load_full_study(analysis_db, NO_GROUPS, has_responses=True)
    analysis_db.run_analyses("design_models")
    for response in ("rating", "z_rating"):
        assert fetch_tests(analysis_db, response, "sentence") == approximate_matrix(expected[response])
    assert fetch_tests(analysis_db, "accuracy", "sentence")[0, [0, 3]] == pytest.approx(
        expected["accuracy"], rel=0.005
    )
    means = analysis_db.fetch_mapping(
        "SELECT condition, estimate FROM design_means WHERE measure = 'accuracy' ORDER BY 1"
    )
    assert list(means.values()) == pytest.approx(expected["means"])
    _, (claim, figures) = analysis_db.list_design_findings("s")
    assert "“ambiguous” is rated lower than “unambiguous”" in claim and " points [" in figures

    analysis_db.run_analyses("write_up")
    sentence = analysis_db.fetch_value("SELECT text FROM write_up WHERE measure = 'rating'")
    figures = re.search(r"z-scores, b = (\S+), SE = (\S+), t\((\S+)\) = (\S+), p < .001.$", sentence).groups()
    reported = [float(figure.replace("−", "-")) for figure in figures]
    assert reported == pytest.approx(expected["z_rating"][0][:4], abs=0.051, rel=0)
    assert "χ²(1) = " in analysis_db.fetch_value("SELECT text FROM write_up WHERE measure = 'accuracy'")


def test_group_effect_is_not_tested_on_z_scores_or_residuals(analysis_db):
    shifted_rating = pl.col("rating") + 3 * (pl.col("language_group") == "L1")
    formulas = {"residual": "residual_rt ~ ambiguity * language_group + trial"}
    plan = {"formulas": formulas, "transforms": {"trial": "z"}}
    load_full_study(analysis_db, plan, has_responses=True, rows=ROWS.with_columns(rating=shifted_rating))
    analysis_db.run_analyses("design_models")
    main_effects_sql = "FROM design_effects WHERE measure = 'rating' AND kind = 'main effect' AND is_clear"
    assert analysis_db.fetch_mapping(f"SELECT variables[1], tested_response {main_effects_sql}") == {
        "ambiguity": "z_rating",
        "language_group": "rating",
    }
    assert analysis_db.fetch_mapping(
        "SELECT kind, estimate_unit FROM reading_effects WHERE contrast NOT LIKE '%ambiguous%'"
    ) == {"slope": "ms per word per SD of trial"}


def test_trials_has_trial_order_and_imported_variables(analysis_db):
    load_full_study(analysis_db)
    analysis_db.run_analyses("")
    analysis_db.create_wide_views()
    names = ["participant", "trial", "language_group", "age", "verb_bias", "surprisal"]
    actual = analysis_db.db.sql(f"SELECT {', '.join(names)}, rt_ms FROM trials").fetchall()
    assert sorted(actual) == sorted(ROWS.select(*names, "rt").rows())


def test_unusable_variable_is_stored_as_model_failure(analysis_db):
    formulas = {"zero": "rt ~ position_lag3 + verb_bias", "absent": "log_rt ~ reanalysis"}
    rows = ROWS.with_columns(pl.col("verb_bias") * (pl.col("item") > 1))
    load_full_study(analysis_db, {"formulas": formulas, "transforms": {"verb_bias": "log"}}, rows=rows)
    analysis_db.run_analyses("design_models")
    assert analysis_db.fetch_mapping("SELECT about ->> 'formula', failure FROM mixed_models") == {
        "zero": "verb_bias has values of 0 or less, which have no log",
        "absent": "reanalysis has no value for any of these trials",
    }


def test_factor_name_may_collide_with_analysis_column(analysis_db):
    def build_with_factor_name(name):
        study = build_full_study(analysis_db, NO_GROUPS, has_responses=True)
        tables = {table: rows for table, rows in study.tables.items() if rows.height}
        tables["sentences"] = tables["sentences"].rename({"ambiguity": name})
        settings = {"factors": {name: ["ambiguous", "unambiguous"]}, "analysis": NO_GROUPS | {"spillover": 0}}
        return analysis_db.build_study(name, settings, **tables)

    analysis_db.load_studies(*map(build_with_factor_name, ["ambiguity", "rating", "responder"]))
    analysis_db.run_analyses("design_models answer_scores answer_models")
    sql = "SELECT study, list(round(log_likelihood, 3) ORDER BY fit_id) FROM mixed_models GROUP BY study"
    expected, *actual = analysis_db.fetch_mapping(sql).values()
    assert None not in expected and actual == [expected, expected]
