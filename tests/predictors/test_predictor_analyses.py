"""Tests the predictor analyses against scipy, statsmodels and scikit-learn. All data are synthetic."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from statsmodels.stats.multitest import multipletests

from synthetic_studies import SETTINGS, build_fillers, build_reading, cross_conditions, sample_noise


def fetch_item_effects(analysis_db, predictor_id, construction):
    return [
        row["effect"]
        for row in analysis_db.fetch_rows(f"""
            SELECT sum(value * contrast_sign) AS effect
            FROM word_predictors JOIN words USING (sentence_id, word_index) JOIN sentences USING (sentence_id)
            WHERE predictor_id = {predictor_id} AND construction = '{construction}' AND region = 3
            GROUP BY item ORDER BY item""")
    ]


def test_analyses_accept_an_empty_database(analysis_db):
    analysis_db.run_analyses()
    assert analysis_db.fetch_rows("FROM predictor_leaderboard") == []
    assert analysis_db.fetch_rows("FROM wang_figures") == []


@pytest.mark.parametrize(("aggregate", "expected"), [("sum", 15), ("mean", 5), ("max", 6)])
def test_region_aggregate_is_applied_and_a_missing_value_drops_the_pair(analysis_db, aggregate, expected):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(2)))
    missing_word = {"item": "2", "condition": "Z_u", "word_index": 5}
    predictor_id = analysis_db.add_predictor(
        "p",
        lambda word: (
            None if missing_word.items() <= word.items() else word["word_index"] * (word["contrast_sign"] > 0)
        ),
    )
    analysis_db.run_analyses("", region_aggregate=aggregate)
    effects = analysis_db.fetch_mapping(
        "SELECT item || cell, effect FROM predictor_effects "
        f"WHERE is_chosen AND predictor_id = {predictor_id}"
    )
    assert effects == dict.fromkeys(["1NP/Z", "1NP/S", "2NP/S"], expected)
    region_sums = analysis_db.fetch_mapping("""SELECT predictor_id, sum(value) FROM segment_predictors
        WHERE unit = 'region' AND position = 3 AND sentence_id IN (1, 6) GROUP BY 1""")
    assert region_sums == {1: 6, 2: 12, predictor_id: expected}


def test_sentence_level_predictor_is_always_summed_and_excluded_from_correlations(analysis_db):
    sentences = cross_conditions(2)
    means = [
        {"measure": "self_paced", "condition": sentence["condition"], "region": 3, "value": 300 + 9 * index}
        for index, sentence in enumerate(sentences[:4])
    ]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences, readings=means))

    def compute_value(word):
        return (word["word_index"] == 4) * 6 * (word["contrast_sign"] > 0)

    word_level_id = analysis_db.add_predictor("words", compute_value)
    sentence_level_id = analysis_db.add_predictor("sentences", compute_value)
    analysis_db.db.execute(f"""INSERT INTO sentence_predictors SELECT *, value, value FROM word_predictors
        WHERE predictor_id = {sentence_level_id} AND word_index = 4""")
    analysis_db.run_analyses("correlations", region_aggregate="mean")
    effects = analysis_db.fetch_mapping(
        "SELECT predictor_id, avg(effect) FROM predictor_effects GROUP BY ALL"
    )
    assert (effects[word_level_id], effects[sentence_level_id]) == (2, 6)
    assert analysis_db.fetch_mapping("SELECT predictor_id, n_cells FROM reading_time_correlations") == {
        word_level_id: 4
    }


def test_correlations_agree_with_scipy(analysis_db):
    sentences = cross_conditions(1)
    times = np.random.default_rng(0).normal(900, 200, 16)
    means = [
        {
            "measure": "self_paced",
            "condition": sentences[index // 4]["condition"],
            "region": index % 4 + 1,
            "value": time,
        }
        for index, time in enumerate(times)
    ]
    analysis_db.load_studies(
        analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(3), readings=means)
    )
    analysis_db.add_predictor("p", sample_noise(1))
    analysis_db.run_analyses("correlations milliseconds")
    word_means = np.random.default_rng(1).random((3, 4, 7)).mean(axis=0)
    values, counts = np.add.reduceat(word_means, [0, 1, 3, 6], axis=1).ravel(), np.tile([1, 2, 3, 1], 4)
    residuals = [sm.OLS(y, sm.add_constant(counts)).fit().resid for y in (times, values)]
    full_model = sm.OLS(times, sm.add_constant(np.column_stack([values, counts]))).fit()

    row = analysis_db.fetch_row("FROM reading_time_correlations WHERE predictor = 'p'")
    assert (row["pearson_r"], row["p_value"]) == pytest.approx(tuple(stats.pearsonr(values, times)))
    assert row["baseline_r"] == pytest.approx(stats.pearsonr(counts, times)[0])
    assert row["partial_r"] == pytest.approx(stats.pearsonr(*residuals)[0])
    assert row["partial_p_value"] == pytest.approx(full_model.pvalues[1])
    predicted = analysis_db.fetch_row("FROM predicted_effects WHERE construction = 'NP/Z'")
    assert predicted["method"] == "in_sample"
    assert predicted["predicted_ms"] == pytest.approx(
        np.polyfit(values, times, 1)[0] * (values[2] - values[6])
    )
    assert (predicted["observed_ms"], predicted["observed_low"]) == (pytest.approx(times[2] - times[6]), None)


def test_construction_tests_agree_with_scipy(analysis_db):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(8)))
    predictor_ids = [analysis_db.add_predictor("p", sample_noise(seed), label=str(seed)) for seed in range(4)]
    analysis_db.add_predictor("other", sample_noise(9))
    analysis_db.run_analyses("constructions")
    rows = analysis_db.fetch_rows("FROM construction_contrasts WHERE predictor = 'p' ORDER BY predictor_id")
    for predictor_id, row in zip(predictor_ids, rows, strict=True):
        samples = (
            fetch_item_effects(analysis_db, predictor_id, "NP/Z"),
            fetch_item_effects(analysis_db, predictor_id, "NP/S"),
        )
        paired = stats.ttest_rel(*samples)
        assert (row["t"], row["p_value"]) == pytest.approx(tuple(paired))
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(tuple(paired.confidence_interval()))
        assert row["two_sample_p_value"] == pytest.approx(stats.ttest_ind(*samples).pvalue)
    holm = multipletests([row["p_value"] for row in rows], method="holm")[1]
    assert [row["holm_p_value"] for row in rows] == pytest.approx(holm)
    assert {row["n_tests"] for row in rows} == {4}


def test_constructions_with_disjoint_items_use_welch_test(analysis_db):
    sentences = [
        row for row in cross_conditions(11) if (int(row["item"]) <= 4) == (row["construction"] == "NP/Z")
    ]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences))
    predictor_id = analysis_db.add_predictor("p", sample_noise(0))
    analysis_db.run_analyses("constructions norming")
    welch = stats.ttest_ind(
        fetch_item_effects(analysis_db, predictor_id, "NP/Z"),
        fetch_item_effects(analysis_db, predictor_id, "NP/S"),
        equal_var=False,
    )
    row = analysis_db.fetch_row("FROM construction_contrasts")
    assert (row["test"], row["p_value"]) == ("Welch", pytest.approx(welch.pvalue))


def simulate_surprisal(word):
    """Return 3 at roi -1 and 0 of an ambiguous sentence and 0 elsewhere, or a random value in a filler."""
    if word["kind"] == "filler":
        return np.random.default_rng([int(word["item"][1:]), word["word_index"]]).random() * 10
    return 3 * (word["contrast_sign"] > 0 and word["roi"] in (-1, 0))


def simulate_filler_times(sentences, ms_per_bit):
    rows = []
    for sentence in sentences:
        words = sentence["sentence"].split()
        bits = [0] + [
            simulate_surprisal(sentence | {"word_index": index}) for index in range(1, len(words) + 1)
        ]
        for word_index, word in enumerate(words, 1):
            rt_ms = 300 + 5 * len(word) + ms_per_bit * (bits[word_index] + bits[word_index - 1] / 2)
            rows.append(build_reading(sentence, rt_ms, word_index=word_index))
    return rows


def build_published_effects(item_count):
    return [
        {
            "source": "people",
            "construction": name,
            "item": str(item),
            "roi": roi,
            "unit": "word",
            "effect_ms": ms + item,
        }
        for name, ms in (("NP/Z", 100), ("NP/S", 30))
        for item in range(1, item_count + 1)
        for roi in range(3)
    ]


@pytest.mark.parametrize(
    ("filler_count", "expected_study", "ms_per_bit"), [(0, "stories", 4), (2, "stories", 4), (20, "s", 10)]
)
def test_calibration_uses_study_fillers_and_falls_back_to_calibration_study(
    analysis_db, filler_count, expected_study, ms_per_bit
):
    sentences = cross_conditions(7, "a b c d e f g", critical_word=4)
    times = simulate_filler_times(build_fillers(filler_count), 10)
    times += [
        build_reading(sentence, 300 + 50 * (sentence["condition"] == "Z_a"), word_index=word_index)
        for sentence in sentences
        for word_index in (4, 5, 6)
    ]
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", SETTINGS, sentences=sentences + build_fillers(filler_count), readings=times
        ),
        analysis_db.build_study(
            "stories", {}, sentences=build_fillers(20), readings=simulate_filler_times(build_fillers(20), 4)
        ),
    )
    analysis_db.add_predictor("surprisal", simulate_surprisal)
    analysis_db.add_predictor(
        "span_only",
        lambda word: simulate_surprisal(word) if word["kind"] == "filler" or word["in_effect_span"] else None,
    )
    analysis_db.run_analyses("milliseconds")
    row = analysis_db.fetch_row("FROM predicted_effects WHERE construction = 'NP/Z'")
    # The weights in the span sum to 2: the critical word at lags 0 (1) and 1 (0.5), and the previous
    # word at lag 1 (0.5).
    assert (row["predictor"], row["calibrated_on"]) == ("surprisal", expected_study)
    assert row["predicted_ms"] == pytest.approx(3 * 2 * ms_per_bit)
    assert row["share_explained"] == pytest.approx(3 * 2 * ms_per_bit / 150)
    failures = analysis_db.fetch_mapping(
        "SELECT study, failure FROM predictor_regressions WHERE kind = 'filler'"
    )
    assert (failures.get("s") is not None) == (filler_count == 2)


def test_per_word_effect_is_predicted_as_a_mean_and_calibration_requires_same_language(analysis_db):
    effects = [{"source": "people", "construction": "NP/Z", "unit": "word", "effect_ms": 60}]
    analysis_db.load_studies(
        analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(3), effects=effects),
        analysis_db.build_study("german", SETTINGS | {"language": "de"}, sentences=cross_conditions(3)),
        analysis_db.build_study(
            "stories", {}, sentences=build_fillers(20), readings=simulate_filler_times(build_fillers(20), 4)
        ),
    )
    analysis_db.add_predictor(
        "p",
        lambda word: (
            simulate_surprisal(word)
            if word["kind"] == "filler"
            else word["contrast_sign"] * (word["word_index"] == 4)
        ),
    )
    analysis_db.run_analyses("milliseconds")
    row = analysis_db.fetch_row("FROM predicted_effects")
    assert (row["study"], row["observed_ms"], row["predicted_ms"]) == (
        "s",
        60,
        pytest.approx(2 * 1.5 * 4 / 3),
    )


def test_leaderboard_ranks_baselines_and_predictors_with_complete_coverage(analysis_db):
    analysis_db.load_studies(
        analysis_db.build_study(
            "s",
            SETTINGS,
            sentences=cross_conditions(8, "a b c d e f g", critical_word=4),
            effects=build_published_effects(8),
        )
    )

    def compute_exact_value(word):
        return (word["contrast_sign"] > 0) * (int(word["item"]) + (100 if word["cell"] == "NP/Z" else 30))

    analysis_db.add_predictor("surprisal", sample_noise(0), model="gpt2", label="reference")
    analysis_db.add_predictor("surprisal", sample_noise(1), model="large", label="same_model")
    analysis_db.add_predictor("exact", compute_exact_value, model="large")
    analysis_db.add_predictor("user_defined", sample_noise(2), kind="user")
    analysis_db.add_predictor(
        "partial", lambda word: None if word["item"] == "1" else compute_exact_value(word)
    )
    analysis_db.run_analyses("leaderboard")
    leaderboard = {row["label"]: row for row in analysis_db.fetch_rows("FROM predictor_leaderboard")}
    assert "partial" not in leaderboard
    assert (leaderboard["exact"]["rank"], leaderboard["construction_only"]["rank"]) == (1, 2)
    assert (leaderboard["exact"]["held_out_r"], leaderboard["exact"]["within_r"]) == pytest.approx((1, 1))
    assert leaderboard["exact"]["r2_gain_low"] > 0
    surprisal_labels = [
        leaderboard[label]["surprisal_label"]
        for label in ("exact", "user_defined", "same_model", "reference")
    ]
    assert surprisal_labels == ["same_model", "reference", "reference", None]
    test = analysis_db.fetch_row(
        "FROM predictor_comparisons WHERE label = 'exact' AND other_label = 'reference'"
    )
    rows = analysis_db.db.sql("""FROM human_effects JOIN predictor_effects USING (study, item, cell)
        JOIN predictors USING (predictor_id) WHERE by_item AND label = 'reference'""").pl()
    human_effects = rows["effect_ms"].to_numpy()
    folds = {"groups": rows["item"].to_list(), "cv": LeaveOneGroupOut()}
    predicted = cross_val_predict(
        LinearRegression(positive=True), rows[["effect"]].to_numpy(), human_effects, **folds
    )
    errors = (
        rows.select("item", error=(human_effects - predicted) ** 2 / human_effects.var())
        .group_by("item")
        .mean()["error"]
    )
    expected_test = stats.ttest_rel(errors, np.zeros(8))
    assert (test["difference"], test["t"], test["p_value"]) == pytest.approx((errors.mean(), *expected_test))
    observed = analysis_db.fetch_mapping(
        "SELECT cell, observed_ms FROM leaderboard_by_construction WHERE label = 'exact'"
    )
    assert observed == {"NP/Z": 3 * 104.5, "NP/S": 3 * 34.5}


def test_norms_are_scored_on_covered_pairs_and_correlated_with_predictors(analysis_db):
    sentences, rng = cross_conditions(8, "a b c d e f g", critical_word=4), np.random.default_rng(0)
    pair_norms = {(sentence["item"], sentence["condition"][0]): rng.random() for sentence in sentences}
    variables = [{"variable": "item_level", "item": str(item), "value": str(-item)} for item in range(1, 9)]
    for sentence in sentences:
        key = {"item": sentence["item"], "condition": sentence["condition"]}
        pair_norm = pair_norms[sentence["item"], sentence["condition"][0]]
        values = {
            "sentence_level": 5 + pair_norm if sentence["condition"].endswith("a") else 5.0,
            "non_numeric": "x",
            "pair_level": pair_norm,
        }
        if sentence["item"] == "1":
            del values["pair_level"]
        variables += [key | {"variable": name, "value": str(value)} for name, value in values.items()]
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", SETTINGS, sentences=sentences, effects=build_published_effects(8), variables=variables
        )
    )
    predictor_id = analysis_db.add_predictor("surprisal", sample_noise(0), model="gpt2")
    analysis_db.run_analyses("leaderboard")

    leaderboard = {
        row["label"]: row for row in analysis_db.fetch_rows("FROM predictor_leaderboard WHERE is_norm")
    }
    sizes = {name: (row["n_effects"], row["rank"] is not None) for name, row in leaderboard.items()}
    assert sizes == {"item_level": (16, True), "sentence_level": (16, True), "pair_level": (14, False)}
    assert leaderboard["item_level"]["within_r"] == pytest.approx(-1)
    pairs = analysis_db.fetch_rows(f"""FROM human_effects JOIN predictor_effects USING (study, item, cell)
        WHERE by_item AND predictor_id = {predictor_id} ORDER BY item, cell""")
    human_effects, effect = (np.array([pair[name] for pair in pairs]) for name in ("effect_ms", "effect"))
    norm = np.array([pair_norms[pair["item"], pair["cell"][-1]] for pair in pairs])
    assert leaderboard["sentence_level"]["pearson_r"] == pytest.approx(stats.pearsonr(norm, human_effects)[0])
    assert leaderboard["pair_level"]["pearson_r"] == pytest.approx(
        stats.pearsonr(norm[2:], human_effects[2:])[0]
    )
    agreement = analysis_db.fetch_row(
        f"FROM norm_agreement WHERE variable = 'pair_level' AND predictor_id = {predictor_id}"
    )
    within = np.mean([stats.pearsonr(norm[start::2], effect[start::2])[0] for start in (2, 3)])
    expected = stats.pearsonr(norm[2:], effect[2:])[0], within
    assert (agreement["pearson_r"], agreement["within_r"]) == pytest.approx(expected)


def test_mixed_models_are_fitted_only_for_requested_predictors(analysis_db):
    sentences, rng = cross_conditions(8), np.random.default_rng(0)
    bits = rng.random((len(sentences) + 1, 8)) * 10
    region_starts = [1, 2, 4, 7]
    trials = [
        build_reading(
            sentence,
            500 + 40 * participant + 20 * region_bits + rng.normal(0, 30),
            participant=participant,
            region=region,
        )
        for participant in range(1, 9)
        for sentence_id, sentence in enumerate(sentences, 1)
        if (sentence_id + participant + int(sentence["item"])) % 4 == 0
        for region, region_bits in enumerate(np.add.reduceat(bits[sentence_id], region_starts), 1)
    ]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences, readings=trials))
    analysis_db.add_predictor("surprisal", lambda word: 1 if word["region"] == 3 else None, label="partial")
    analysis_db.add_predictor(
        "surprisal", lambda word: bits[word["sentence_id"], word["word_index"]], label="complete"
    )
    analysis_db.add_predictor("entropy", sample_noise(0))
    analysis_db.run_analyses("predictor_models")
    row = analysis_db.fetch_row(
        "FROM mixed_models JOIN mixed_model_terms USING (fit_id) WHERE term = 'predictor'"
    )
    assert (row["name"], row["n"]) == ("self_paced on complete", len(trials))
    assert row["formula_used"].endswith("(1 | participant) + (1 | item)")
    assert row["estimate"] == pytest.approx(20, abs=1.5)


def test_repeated_readings_of_a_segment_do_not_inflate_degrees_of_freedom(analysis_db):
    sentences, rng = cross_conditions(5), np.random.default_rng(0)
    region_ms = rng.normal(800, 100, (len(sentences), 4))
    trials = [
        build_reading(sentence, ms + rng.normal(0, 20), participant=participant, region=region)
        for participant in range(1, 31)
        for sentence, times in zip(sentences, region_ms, strict=True)
        for region, ms in enumerate(times, 1)
    ]
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences, readings=trials))
    analysis_db.add_predictor("surprisal", sample_noise(0))
    analysis_db.run_analyses("predictor_models")
    assert (
        analysis_db.fetch_value("SELECT df FROM mixed_model_terms WHERE term = 'predictor'") < region_ms.size
    )


def test_syntaxgym_formulas_are_evaluated_and_compared_with_published_passes(analysis_db):
    sentences = [
        {"item": item, "condition": condition, "suite": "npz", "sentence": sentence}
        for item, word in (("1", "xxxx"), ("2", "x"), ("3", "unscored"))
        for condition, sentence in (("no-comma", f"a | | {word}"), ("comma", "a | , | xx"))
    ]
    formulas = ["(3;%no-comma%) > (3;%comma%)", "(2;%no-comma%) = 0"]
    passes = [{"model": "m", "suite": "npz", "item": item, "passed": True} for item in "123"]
    predictions = [{"suite": "npz", "formula": formula} for formula in formulas]
    settings = {"factors": {"suite": ["npz"]}}
    analysis_db.load_studies(
        analysis_db.build_study(
            "s", settings, sentences=sentences, predictions=predictions, published_passes=passes
        )
    )
    analysis_db.add_predictor(
        "surprisal", lambda word: None if word["word"] in ("a", "unscored") else len(word["word"]), model="m"
    )
    analysis_db.run_analyses("syntaxgym")
    assert analysis_db.fetch_mapping("SELECT item, passed FROM syntaxgym_passes") == {"1": True, "2": False}
    row = analysis_db.fetch_row("FROM syntaxgym_scores")
    assert (row["n_passed"], row["published_n_passed"], row["n_agreeing"]) == (1, 2, 1)
