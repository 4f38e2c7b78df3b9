"""Reports how a study's contrast changes the accuracy of the participants and the models."""

from functools import partial
from itertools import islice

import polars as pl

from gardenpath_analysis.database import Database, Record, iterate_groups, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.findings import MAX_NAMES_PER_SENTENCE, Claims, Question
from gardenpath_analysis.report.phrases import (
    describe_direction,
    format_estimate,
    format_figure,
    format_identifier,
    join_verdicts,
)
from gardenpath_analysis.report.studies import format_study_name
from gardenpath_analysis.report.tables import join_words

QUESTION_KIND_LABELS = {"span": "questions answered from the sentence", "yes_no": "yes/no questions"}
MAX_CLAIMS_PER_QUESTION_KIND = 2
# The threshold of `can_answer` in yes_no_competence.sql.
MIN_SIMPLE_ACCURACY = 0.8


def list_questions(db: Database) -> list[Question]:
    return [SPAN_ACCURACY, YES_NO_ACCURACY]


def describe_excluded_models(db: Database) -> list[str]:
    """Return a sentence for each model that fails the yes/no competence check, with the reason."""
    models = run_query(db, "FROM yes_no_competence WHERE can_answer IS NOT TRUE ORDER BY responder")
    return [
        f"No claim is made of {model['responder'].rpartition('/')[2]}, {_describe_exclusion_reason(model)}."
        for model in models.to_dicts()
    ]


def _describe_exclusion_reason(model: Record) -> str:
    if model["can_answer"] is None:
        return "as there are too few simple questions to show that it can answer"
    reason = f"which gets {model['simple_accuracy']:.0%} of the simple questions right"
    if model["simple_accuracy"] >= MIN_SIMPLE_ACCURACY:
        points = 100 * model["discrimination"]
        reason += f", but says yes only {points:.0f} points more often when that is right than when not"
    return reason


def _iterate_accuracy_claims(db: Database, study: str, question_kind: str) -> Claims:
    """Yield a claim for each question type and pair of levels. Only the first has the yes/no notes."""
    deltas = run_query(db, _load_contrast_deltas_query(question_kind)).filter(study=study)
    study_name = format_study_name(db, study)
    notes = []
    if question_kind == "yes_no":
        notes = [*_describe_item_agreement(db, study), *describe_excluded_models(db)]
    comparisons = iterate_groups(deltas, "question_type", "factor", "level", "baseline")
    for comparison, rows in islice(comparisons, MAX_CLAIMS_PER_QUESTION_KIND):
        claim, figures = _describe_comparison(comparison, rows, question_kind, study_name)
        yield claim, " ".join([figures, *notes])
        notes = []


def _describe_comparison(
    comparison: Record, deltas: pl.DataFrame, question_kind: str, study_name: str
) -> tuple[str, str]:
    """Return the claim and the figures of one `comparison`. `deltas` has a row for each responder."""
    rows = deltas.head(MAX_NAMES_PER_SENTENCE).to_dicts()
    questions = QUESTION_KIND_LABELS[question_kind]
    if comparison["question_type"] != "all":
        questions += f" of the {comparison['question_type']} type"
    level = _describe_level(comparison["factor"], comparison["level"], "sentences")
    baseline = _describe_level(comparison["factor"], comparison["baseline"], "ones")
    verdicts = [
        (describe_direction(row, "raise", "lower", "do not clearly change"), row["short_name"])
        for row in rows
    ]
    estimates = [f"{format_estimate(row, 'delta', ' points')} for {row['short_name']}" for row in rows]
    return (
        f"On {questions}, {level} {join_verdicts(verdicts, '{verdict} the accuracy of {names}')}.",
        f"In {study_name}, the change from {baseline} is {join_words(estimates)}.",
    )


def _describe_level(factor: str, level: str, noun: str) -> str:
    """Return `noun` qualified by `level`. Most levels, such as "no", are not valid adjectives."""
    if level.endswith("ambiguous"):
        return f"{level} {noun}"
    return f"{noun} with {format_identifier(factor)} “{level}”"


def _describe_item_agreement(db: Database, study: str) -> list[str]:
    """Return a sentence on the models' correlation with participants over yes/no questions, if any exists."""
    correlations = run_query(db, load_query("comprehension/yes_no_item_agreement", study=study))
    # The participants count as one of the sentence's names.
    rows = correlations.head(MAX_NAMES_PER_SENTENCE - 1).to_dicts()
    if not rows:
        return []
    figures = join_words([f"{format_estimate(row, 'pearson_r')} for {row['short_name']}" for row in rows])
    if noise_ceiling := rows[0]["noise_ceiling"]:
        figures += f", where the noise in people's answers allows {format_figure(noise_ceiling)}"
    return [f"Within conditions, the correlation with people over questions is {figures}."]


def _load_contrast_deltas_query(question_kind: str) -> str:
    return load_query("comprehension/contrast_deltas", question_kind=question_kind)


def _create_accuracy_question(question_kind: str) -> Question:
    return Question(
        "comprehension",
        f"({_load_contrast_deltas_query(question_kind)})",
        partial(_iterate_accuracy_claims, question_kind=question_kind),
        f"accuracy_deltas_{question_kind}-{{study}}",
    )


SPAN_ACCURACY = _create_accuracy_question("span")
YES_NO_ACCURACY = _create_accuracy_question("yes_no")
