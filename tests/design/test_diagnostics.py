"""The views that check the measures against published values and each other. All data are synthetic."""

import numpy as np
import pytest

from synthetic_studies import SETTINGS, cross_conditions, sample_noise

RUN = {"entry": "e", "model": "m", "revision": "r", "parser": "p"}


def add_signalling_run(analysis_db, entry, seed, **settings):
    analysis_db.add_provenance(entry, **settings)
    names = {"entry": entry, "label": entry, "revision": "r", "parser": "en_core_web_trf"}
    return analysis_db.add_predictor(
        "signalling_fraction", sample_noise(seed), model="google-bert/bert-base-cased", **names
    )


@pytest.mark.parametrize("has_means", [False, True])
def test_table_1_is_testable_only_with_sturt1999_means(analysis_db, has_means):
    means = [
        {
            "measure": "self_paced",
            "condition": sentence["condition"],
            "region": region,
            "value": 400 * word_count,
        }
        for sentence in cross_conditions(1)
        for region, word_count in enumerate([1, 2, 3, 1], 1)
    ]
    tables = {"sentences": cross_conditions(6)}
    if has_means:
        tables["readings"] = means
    analysis_db.load_studies(analysis_db.build_study("sturt1999", SETTINGS, **tables))
    add_signalling_run(analysis_db, "few", 0, completions=10)
    add_signalling_run(analysis_db, "no stop", 1, full_stop=False, completions=99)
    predictor_id = add_signalling_run(
        analysis_db, "any name", 2, completions=80, parser_completions={"en_core_web_trf": 20}
    )
    analysis_db.run_analyses("correlations constructions milliseconds wang_sadrzadeh published_figures")

    assert analysis_db.fetch_mapping("SELECT entry, completions FROM signalling_runs WHERE in_grid") == {
        "any name": 20
    }
    # Three runs. With equal regions the mean is only the sum rescaled, and the maximum differs.
    assert (
        analysis_db.fetch_value("SELECT count(DISTINCT round(p_value, 9)) FROM signalling_sensitivity")
        == 3 * 2
    )
    figures = {row["figure"]: row for row in analysis_db.fetch_rows("FROM replication")}
    test = analysis_db.fetch_row(f"FROM construction_contrasts WHERE predictor_id = {predictor_id}")
    assert (figures["wang_p_base_trf"]["ours"], test["n_tests"]) == (test["two_sample_p_value"], 3)
    assert analysis_db.fetch_mapping("SELECT predictor_id, holm_p_value FROM wang_grid_tests") == {
        predictor_id: test["two_sample_p_value"]
    }
    assert figures["wang_p_large_trf"]["ours"] is None
    for figure in ("wang_r_sturt1999_base_trf", "wang_ms_sturt1999_in_sample_base_trf_npz"):
        assert (figures[figure]["verdict"] == "not testable here") != has_means
    correlations = analysis_db.fetch_mapping("SELECT predictor_id, pearson_r FROM reading_time_correlations")
    assert figures["wang_r_sturt1999_base_trf"]["ours"] == correlations.get(predictor_id)


def test_convergence_excludes_first_words(analysis_db):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(1)))
    for index, subsample_fraction, final_fraction in ((1, 0.0, 0.0), (2, 0.5, 0.2), (3, 0.7, 0.6)):
        word = RUN | {"sentence_id": 1, "word_index": index}
        analysis_db.add_rows("signalling_fractions", word | {"signalling_fraction": final_fraction})
        analysis_db.add_rows(
            "signalling_samples",
            word
            | {
                "completions": 5,
                "signalling_fraction": subsample_fraction,
                "noise_floor": subsample_fraction / 2,
            },
        )
    row = analysis_db.fetch_row(
        "SELECT signalling_fraction, noise_floor, mean_error FROM signalling_convergence"
    )
    assert list(row.values()) == pytest.approx([0.6, 0.3, 0.2])


def test_parse_is_resolved_if_disambiguating_verb_is_attached_correctly(analysis_db):
    sentences = cross_conditions(1, "Ann knew Tom left early today", critical_word=4)
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=sentences))
    as_root = {
        "heads": [2, 4, 4, 4, 4, 4],
        "labels": ["nsubj", "advcl", "nsubj", "ROOT", "advmod", "npadvmod"],
    }
    as_clause = {
        "heads": [2, 2, 4, 2, 4, 4],
        "labels": ["nsubj", "ROOT", "nsubj", "ccomp", "advmod", "npadvmod"],
    }
    as_object = {
        "heads": [2, 4, 2, 4, 4, 4],
        "labels": ["nsubj", "advcl", "dobj", "ROOT", "advmod", "npadvmod"],
    }
    for entry in ("one", "two"):
        for sentence_id, parse in enumerate([as_object, as_root, as_root, as_clause], 1):
            analysis_db.add_rows(
                "sentence_parses", RUN | parse | {"entry": entry, "sentence_id": sentence_id}
            )
    assert analysis_db.fetch_mapping("SELECT condition, n_resolved FROM parser_accuracy") == {
        "Z_a": 0,
        "Z_u": 1,
        "S_a": 0,
        "S_u": 1,
    }
    assert analysis_db.fetch_value("SELECT n_verb_found FROM parser_accuracy WHERE condition = 'Z_a'") == 1
    assert analysis_db.fetch_value("SELECT sum(n_sentences) FROM parser_accuracy") == 4


def test_effects_are_ordered_by_revision_order(analysis_db):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(2)))
    for entry, revision, order, effect in (
        ("steps", "step9", 1, 1),
        ("steps", "step10", 2, 5),
        ("alone", "r", 1, 7),
    ):
        analysis_db.add_provenance(entry, revision, order, stage="surprisal")
        analysis_db.add_predictor(
            "surprisal",
            lambda word, effect=effect: effect * (word["contrast_sign"] > 0),
            entry=entry,
            revision=revision,
        )
    analysis_db.run_analyses("")
    sql = "SELECT revision_order, effect FROM effects_by_revision WHERE cell = 'NP/Z'"
    assert analysis_db.fetch_mapping(sql) == {1: 3, 2: 15}


def test_published_gpt2_surprisal_is_compared_with_uncorrected_surprisal(analysis_db):
    analysis_db.load_studies(analysis_db.build_study("s", SETTINGS, sentences=cross_conditions(1)))
    for index, published in ((1, 5.25), (2, 4.5)):
        word = {"sentence_id": 1, "word_index": index}
        analysis_db.add_rows(
            "user_predictors", word | {"predictor": "published_gpt2_surprisal", "value": published}
        )
        for model in ("openai-community/gpt2", "another"):
            bits = {"surprisal_bits": 9.0, "uncorrected_surprisal_bits": 5.0}
            analysis_db.add_rows(
                "word_surprisals", word | bits | {"entry": model, "model": model, "revision": "r"}
            )
    row = analysis_db.fetch_row("SELECT mean_difference_bits, max_difference_bits FROM surprisal_agreement")
    assert np.allclose(list(row.values()), [0.375, 0.5])
