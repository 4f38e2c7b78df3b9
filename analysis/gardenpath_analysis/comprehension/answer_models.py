"""Fits logistic mixed models of accuracy: for participants, for each model, and for their difference."""

from collections.abc import Iterator

import polars as pl

from gardenpath.formula import quote_variable
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.comprehension.factors import FACTOR_TABLES, Factors, read_factors
from gardenpath_analysis.comprehension.findings import list_questions
from gardenpath_analysis.comprehension.section import build_section
from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.coding import build_sum_codes
from gardenpath_analysis.stats.mixed_model_store import MIXED_MODEL_TABLES, fit_and_store_models
from gardenpath_analysis.stats.parallel_fitting import FitRequest
from gardenpath_analysis.stats.random_effects import add_random_effects

# With a lower mean, the by-participant random effects are indistinguishable from noise.
MIN_ANSWERS_PER_PARTICIPANT = 2


def fit_answer_models(db: Database, params: AnalysisParams) -> None:
    all_responses = run_query(db, load_query("comprehension/answer_model_responses"))
    requests: list[FitRequest] = []
    for responses in all_responses.partition_by("study", "construction", "questions"):
        requests += _iterate_fit_requests(responses, read_factors(db, responses["study"][0]))
    fit_and_store_models(db, requests, params)


def _iterate_fit_requests(responses: pl.DataFrame, factors: Factors) -> Iterator[FitRequest]:
    """Yield a fit for each responder, and one that compares each model with the participants.

    `responses` has the rows of one study, construction and question set.
    """
    study, construction, question_set = responses["study", "construction", "questions"].row(0)
    responses, binary_factors, fixed_terms = _code_fixed_effects(responses, factors)
    if not binary_factors:
        return
    human_rows = responses.filter(is_person=1)
    for rows in responses.partition_by("responder"):
        name_parts = {
            "responder": rows["responder"][0],
            "construction": construction,
            "questions": question_set,
        }
        name = ", ".join(name_parts.values())
        formula, tested_terms = _build_responder_formula(rows, binary_factors, fixed_terms)
        yield FitRequest(study, "answers", name, rows, formula, "binomial", tested_terms, about=name_parts)

        if not rows["is_person"][0] and not human_rows.is_empty():
            rows = pl.concat([rows, human_rows])
            formula, tested_terms = _build_comparison_formula(rows, binary_factors, fixed_terms)
            yield FitRequest(
                study, "model_against_people", name, rows, formula, "binomial", tested_terms, about=name_parts
            )


def _code_fixed_effects(rows: pl.DataFrame, factors: Factors) -> tuple[pl.DataFrame, list[str], list[str]]:
    """Return `rows` with code columns, the names of the two-level factors, and the fixed-effect terms.

    The two-level factors are fully crossed. Other factors and the question type are additive covariates.
    """
    rows, binary_factors, multilevel_codes = factors.add_sum_codes(rows)
    question_types = rows["question_type"]
    question_codes = build_sum_codes(question_types, question_types.unique().sort().to_list(), rows.columns)
    fixed_terms = [
        " * ".join(map(quote_variable, binary_factors)),
        *(quote_variable(column) for columns in multilevel_codes.values() for column in columns),
        *(code.name for code in question_codes),
    ]
    return rows.with_columns(question_codes), list(binary_factors), fixed_terms


def _build_responder_formula(
    rows: pl.DataFrame, binary_factors: list[str], fixed_terms: list[str]
) -> tuple[str, list[str]]:
    """Return the formula for one responder's `rows`, and the terms to test."""
    groups = ["item", "participant"] if _has_participant_effects(rows) else ["item"]
    fixed_formula = f"is_correct ~ {' + '.join(fixed_terms)}"
    slopes = [quote_variable(factor) for factor in binary_factors]
    formula = add_random_effects(rows, fixed_formula, groups, slopes=slopes, is_correlated=False)
    return formula, [*binary_factors, ":".join(binary_factors)]


def _build_comparison_formula(
    rows: pl.DataFrame, binary_factors: list[str], fixed_terms: list[str]
) -> tuple[str, list[str]]:
    """Return the formula for the `rows` of one model and the participants, and the terms to test.

    The term `is_model:factor` is the model's effect minus the participants' effect. The by-participant random
    effects apply to the participants' rows only.
    """
    variables = [quote_variable(factor) for factor in binary_factors]
    fixed_formula = "is_correct ~ " + " + ".join(f"is_model * {term}" for term in fixed_terms)
    item_slopes = ["is_model", *(f"is_model:{variable}" for variable in variables)]
    formula = add_random_effects(rows, fixed_formula, ["item"], slopes=item_slopes, is_correlated=False)
    if _has_participant_effects(rows):
        participant_slopes = " + ".join(f"is_person:{variable}" for variable in variables)
        formula += f" + (0 + is_person + {participant_slopes} || participant)"
    return formula, [f"is_model:{factor}" for factor in binary_factors]


def _has_participant_effects(rows: pl.DataFrame) -> bool:
    participants = rows.filter(is_person=1)["participant"]
    return 1 < participants.n_unique() <= participants.len() / MIN_ANSWERS_PER_PARTICIPANT


ANALYSIS = Analysis(
    name="answer_models",
    reads=["qa_responses", "studies", *FACTOR_TABLES],
    writes=MIXED_MODEL_TABLES,
    run=fit_answer_models,
    findings=list_questions,
    section=build_section,
)
