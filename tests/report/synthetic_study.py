"""A user's study with markup in every text field. Its participants and model outputs are synthetic."""

from functools import partial
from itertools import product

import numpy as np

from analysis_database import PARAMS
from gardenpath_analysis.comprehension import scoring
from gardenpath_analysis.comprehension.accuracy_deltas import store_accuracy_deltas
from gardenpath_analysis.design import write_up
from gardenpath_analysis.runner import store_findings
from synthetic_studies import sample_noise

MARKUP = "</script><img/src=x/onerror=window.hacked=1>'\"&{{7*7}}"
TITLE = f"My study {MARKUP}"
MARKUP_ITEM = f"=1+1 {MARKUP}"
MARKUP_CONDITION = f"50% \\input{{x}} {MARKUP}"
CORPUS_WORD = "someone@corpus.example"
ITEMS = [*map(str, range(1, 8)), MARKUP_ITEM]
CONDITIONS = {
    "npz_a": ("NP/Z", "ambiguous"),
    "npz_u": ("NP/Z", "unambiguous"),
    "nps_a": ("NP/S", "ambiguous"),
    MARKUP_CONDITION: ("NP/S", "unambiguous"),
}
WORDS = ["Dogs", "bit", "cats", "ran", MARKUP, "off."]
CRITICAL_WORD_INDEX = 4
PARTICIPANTS = range(1, 5)
# The simulated slowdown, at the critical word of the condition npz_a only.
TRUE_EFFECT_MS = 150
RUN = {"entry": "toy", "model": "synthetic/model", "revision": "r"}
PARSER_RUN = RUN | {"parser": "toy_parser"}


def load_synthetic_study(analysis_db):
    """Load the study and its model outputs into `analysis_db`."""
    _load_study(analysis_db)
    analysis_db.add_predictor("frequency", sample_noise(1), kind="baseline")
    _add_surprisal(analysis_db)
    _add_reanalysis(analysis_db)
    _add_commitment(analysis_db)
    _add_model_answers(analysis_db)
    _add_activations(analysis_db)
    _add_corpus_word(analysis_db)
    analysis_db.db.execute("DELETE FROM missing_studies WHERE study = 'fang2021'")


def build_synthetic_study(analysis_db):
    """Load the study, and run the analyses that the report's tests need."""
    load_synthetic_study(analysis_db)
    scoring.store_answer_scores(analysis_db.db, PARAMS)
    store_accuracy_deltas(analysis_db.db, PARAMS)
    analysis_db.run_analyses("correlations constructions leaderboard norming design_models")
    analysis_db.create_wide_views()
    store_findings(analysis_db.db)
    write_up.store_write_ups(analysis_db.db, PARAMS)


def _load_study(analysis_db):
    rng = np.random.default_rng(0)
    sentence_keys = [{"item": item, "condition": condition} for item in ITEMS for condition in CONDITIONS]
    sentences = [
        key
        | dict(zip(("construction", "ambiguity"), CONDITIONS[key["condition"]], strict=True))
        | {"sentence": " ".join(WORDS), "critical_word": CRITICAL_WORD_INDEX}
        for key in sentence_keys
    ]
    readings = _simulate_readings(sentence_keys, rng)
    question_keys = [key | {"question": f"Who ran? {MARKUP}"} for key in sentence_keys]
    questions = [key | {"kind": "span", "answers": "cats"} for key in question_keys]
    answers = [
        key | {"participant": participant, "answer": "cats" if rng.random() < 0.7 else MARKUP}
        for key in question_keys
        for participant in PARTICIPANTS
    ]
    settings = {
        "title": TITLE,
        "note": MARKUP,
        "factors": {"construction": ["NP/Z", "NP/S"], "ambiguity": ["ambiguous", "unambiguous"]},
        "contrast": "ambiguity",
        "analysis": {"spillover": 0, "exclusions": {"max_rt_ms": 3000}},
    }
    study = analysis_db.build_study(
        "mine", settings, sentences=sentences, readings=readings, questions=questions, answers=answers
    )
    analysis_db.load_studies(study)


def _simulate_readings(sentence_keys, rng):
    """Return self-paced reading times. The first is an outlier above `max_rt_ms`."""
    readings = []
    for key, participant, word_index in product(sentence_keys, PARTICIPANTS, (3, 4, 5, 6)):
        time_ms = round(rng.normal(400, 20))
        if key["condition"] == "npz_a" and word_index == CRITICAL_WORD_INDEX:
            time_ms += TRUE_EFFECT_MS
        readings.append(
            key
            | {
                "measure": "self_paced",
                "participant": participant,
                "word_index": word_index,
                "value": time_ms,
            }
        )
    readings[0]["value"] = 9000
    return readings


def _add_surprisal(analysis_db):
    for revision_order, revision in enumerate(["step9", "step10"], start=1):
        analysis_db.add_provenance("toy", revision, revision_order, stage="surprisal")
        analysis_db.add_predictor(
            "surprisal",
            partial(_simulate_surprisal, sample_noise(revision_order)),
            **RUN | {"revision": revision, "label": f"surprisal (toy, {revision})"},
        )


def _simulate_surprisal(get_noise, word):
    effect_bits = 3 if word["condition"] == "npz_a" and word["roi"] == 0 else 0
    return get_noise(word) + effect_bits


def _add_reanalysis(analysis_db):
    analysis_db.add_provenance(
        "toy", stage="reanalysis", completions=7, continuation_tokens=5, parsers=["toy_parser"]
    )
    analysis_db.add_predictor("reanalysis", lambda word: 1.5 if word["roi"] == 0 else None, **PARSER_RUN)
    # The word "ran" makes "cats" its subject, and changes no other arc.
    parses = [
        {"prefix_length": 3, "heads": [2, 2, 2], "labels": ["nsubj", "ROOT", "dobj"]},
        {"prefix_length": 4, "heads": [2, 2, 4, 2], "labels": ["nsubj", "ROOT", "nsubj", "ccomp"]},
    ]
    constants = {"stage": "reanalysis", "sentence_id": 1, "probability": 1.0, "completion": MARKUP}
    analysis_db.add_rows("parse_distributions", *(PARSER_RUN | constants | parse for parse in parses))


def _add_commitment(analysis_db):
    analysis_db.add_provenance(
        "toy",
        stage="commitment",
        completions=4,
        control_completions=2,
        continuation_tokens=5,
        parsers=["toy_parser"],
    )
    analysis_db.add_predictor("commitment", lambda word: 2 if word["roi"] == 0 else None, **PARSER_RUN)
    sentence_key = PARSER_RUN | {"sentence_id": 1}
    commitment = {
        "word_index": CRITICAL_WORD_INDEX,
        "commitment_bits": 2,
        "commitment_bits_low": 1,
        "commitment_bits_high": 3,
        "misled_share": 0.75,
        "misled_share_low": 0.5,
        "misled_share_high": 0.875,
        "n_right": 1,
        "n_wrong": 3,
    }
    analysis_db.add_rows("commitments", sentence_key | commitment)
    completion_readings = {"slept.": "right", MARKUP: "wrong", "toys": "undecided"}
    for sample, (completion, reading) in enumerate(completion_readings.items(), start=1):
        analysis_db.add_rows(
            "prefix_completions",
            sentence_key | {"sample": sample, "completion": completion, "weight": 1.0, "reading": reading},
        )


def _add_model_answers(analysis_db):
    answer = RUN | {"answer": "Dogs", "answer_start": 0, "probability": 0.5}
    questions = analysis_db.fetch_rows("SELECT question_id FROM questions")
    analysis_db.add_rows("model_answers", *(answer | question for question in questions))


def _add_activations(analysis_db):
    word_key = RUN | {"study": "mine", "word_index": CRITICAL_WORD_INDEX, "layer": 0}
    for sentence_id in (1, 2):
        analysis_db.add_rows(
            "activations", word_key | {"sentence_id": sentence_id, "vector": [1.0, float(sentence_id)]}
        )


def _add_corpus_word(analysis_db):
    word_key = {"study": "ewt_propbank", "document": "d", "corpus_sentence": 1, "word_index": 1}
    labels = dict.fromkeys(["agent", "goal", "is_preposition"], False)
    analysis_db.add_rows("corpus_words", word_key | labels | {"word": CORPUS_WORD})
