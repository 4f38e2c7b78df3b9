"""Two synthetic studies that cover all the explorer's features. No value comes from a person or a model."""

from analysis_database import PARAMS
from gardenpath_analysis.comprehension import scoring

SENTENCE_TEMPLATE = (
    "While the very forgetful old {} who had never travelled before dressed{} the baby cried loudly."
)
NOUNS_BY_ITEM = {"1": "nurse", "2": "fiancée", "3": "sailor"}
# The position of "cried" in the ambiguous sentences.
CRITICAL_POSITION = 15
# Item 3 has the largest effect, and item 2 a negative value.
CRITICAL_VALUES_BY_ITEM = {"1": 4.0, "2": -2.0, "3": 8.0}
RUN = {"entry": "toy", "model": "synthetic/model", "revision": "r", "parser": "toy_parser"}
SETTINGS = {"factors": {"ambiguity": ["ambiguous", "unambiguous"]}, "contrast": "ambiguity"}


def load_explorer_studies(analysis_db):
    analysis_db.load_studies(_build_reading_study(analysis_db), _build_question_study(analysis_db))
    scoring.store_answer_scores(analysis_db.db, PARAMS)
    analysis_db.add_predictor("change", _get_predictor_value, entry="toy")
    _add_parses(
        analysis_db, "reanalysis", 12, arc_before=(12, "dobj"), arc_after=(CRITICAL_POSITION, "nsubj")
    )
    _add_parses(
        analysis_db,
        "signalling_fraction",
        50,
        arc_before=(CRITICAL_POSITION + 1, None),
        arc_after=(CRITICAL_POSITION + 2, None),
    )
    analysis_db.run_analyses("")


def _build_sentence_rows(pairs_by_item, **extra_columns):
    """Return two rows per item. Each pair, and each of `extra_columns`, is (ambiguous, unambiguous)."""
    return [
        {"item": item, "condition": level, "ambiguity": level, "sentence": pair[index]}
        | {column: values[index] for column, values in extra_columns.items()}
        for item, pair in pairs_by_item.items()
        for index, level in enumerate(SETTINGS["factors"]["ambiguity"])
    ]


def _build_reading_study(analysis_db):
    pairs_by_item = {
        item: [SENTENCE_TEMPLATE.format(noun, disambiguator) for disambiguator in ("", " herself up,")]
        for item, noun in NOUNS_BY_ITEM.items()
    }
    sentences = _build_sentence_rows(pairs_by_item, critical_word=(CRITICAL_POSITION, CRITICAL_POSITION + 2))
    readings = [
        {"item": "1", "condition": "ambiguous", "measure": "self_paced", "participant": participant}
        | {"word_index": CRITICAL_POSITION, "value": value}
        for participant, value in enumerate([400, 500, 630], 1)
    ]
    return analysis_db.build_study(
        "reading", SETTINGS | {"title": "Dressing"}, sentences=sentences, readings=readings
    )


def _build_question_study(analysis_db):
    sentences = _build_sentence_rows({"44": ["The horse raced past fell.", "The horse ridden past fell."]})
    sentence_key = {"item": "44", "condition": "ambiguous"}
    span_question = sentence_key | {"question": "Who fell?"}
    yes_no_question = sentence_key | {"question": "Did it fall?"}
    questions = [
        span_question | {"kind": "span", "answers": "horse"},
        yes_no_question | {"kind": "yes_no", "answers": "Yes"},
    ]
    answer_texts = ["barn", "barn", "cat", "cat", "dog", "dog", "rider", "rider", "horse"]
    answers = [
        span_question | {"participant": participant, "answer": text}
        for participant, text in enumerate(answer_texts, 1)
    ]
    answers += [
        yes_no_question | {"participant": participant, "recorded_correct": participant > 1}
        for participant in (1, 2, 3)
    ]
    return analysis_db.build_study(
        "questions", SETTINGS | {"title": "Horses"}, sentences=sentences, questions=questions, answers=answers
    )


def _get_predictor_value(word):
    if word["study"] != "reading":
        return None
    is_critical = word["roi"] == 0 and word["condition"] == "ambiguous"
    return CRITICAL_VALUES_BY_ITEM[word["item"]] if is_critical else 1.0


def _add_parses(analysis_db, stage, sample_count, arc_before, arc_after):
    """Add parses before and after "cried" in sentence 1. They differ in the (head, label) arc of "baby"."""
    analysis_db.add_provenance(
        "toy", stage=stage, completions=99, parser_completions={"toy_parser": sample_count}
    )
    analysis_db.add_predictor(stage, lambda word: 0.5 if word["study"] == "reading" else None, **RUN)
    for length, (head, label) in {CRITICAL_POSITION - 1: arc_before, CRITICAL_POSITION: arc_after}.items():
        heads = [*[12] * 13, head, 12][:length]
        labels = [*["dep"] * 13, label, "dep"][:length] if label else None
        parse = {"prefix_length": length, "heads": heads, "labels": labels, "probability": 1.0}
        analysis_db.add_rows(
            "parse_distributions", RUN | parse | {"stage": stage, "sentence_id": 1, "completion": "on"}
        )
