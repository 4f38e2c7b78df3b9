"""The findings on a user's study: its participants' effects, and the effects that the models predict.

A `term` is the one row that tests a term of the design: its omnibus test, or else its only contrast.
"""

from collections.abc import Callable, Sequence
from functools import partial

import polars as pl

from gardenpath_analysis.database import Database, Record, iterate_groups, run_query
from gardenpath_analysis.design.effect_phrases import (
    format_analysis_region,
    format_apa_p_value,
    format_comparison,
    format_term_name,
    format_test,
)
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.findings import MAX_NAMES_PER_SENTENCE, Claims, Finding
from gardenpath_analysis.report.phrases import (
    format_estimate,
    format_figure,
    format_identifier,
    format_predictor,
    get_unit,
)
from gardenpath_analysis.report.studies import format_study_name, list_user_studies
from gardenpath_analysis.report.tables import join_words

# The responses whose test is on a different scale from the estimate.
TEST_SCALE_NOTES = {
    "log_rt": "Tests are of log times.",
    "z_rating": "Tests within raters are of their z-scores.",
}
VERDICTS_BY_SIGNIFICANCE = {True: "a clear", False: "no clear", None: "an untested"}


def create_findings(db: Database) -> list[Finding]:
    """Return the findings on each of the user's studies, each with the block that has its numbers."""
    claims_by_block: dict[str, Callable[[Database, str], Claims]] = {
        "reading_effects": partial(_create_participant_claims, response_kinds=["duration", "binary"]),
        "effects": partial(_create_participant_claims, response_kinds=["rating", "choice"]),
        "predicted_contrasts": _create_prediction_claims,
    }
    return [
        Finding(f"study-{study}", claim, figures, f"{block}-{study}")
        for block, create_claims in claims_by_block.items()
        for study in list_user_studies(db)
        for claim, figures in create_claims(db, study)
    ]


def _create_participant_claims(db: Database, study: str, response_kinds: list[str]) -> Claims:
    """Yield the claim on the first measure of `response_kinds`.

    Measures and contrasts are selected in a fixed order, never by their p-values.
    """
    all_effects = run_query(db, load_query("design/main_model_effects", study=study))
    all_effects = all_effects.filter(pl.col("response_kind").is_in(response_kinds))
    if all_effects.is_empty():
        return
    measure = all_effects["measure"][0]
    measure_effects = all_effects.filter(measure=measure)
    effects = measure_effects.filter(pl.col("place").is_in(["span", "sentence"]))
    if not (terms := _list_terms(effects)):
        return
    first_term, reported_terms = terms[0], _select_reported_terms(terms)

    if first_term["place"] == "sentence":
        subject, opening = "Ratings", f"On the scale “{measure}”"
    else:
        subject = "Readers"
        opening = f"Over {format_analysis_region(db, first_term)} ({format_identifier(measure)})"
    study_name = format_study_name(db, study)
    if all(term["is_clear"] is None for term in reported_terms):
        claim = f"The data of {study_name} give the size of its effects, but allow no test."
    else:
        qualifier = f", in {format_identifier(measure)}" if all_effects["measure"].n_unique() > 1 else ""
        claim = f"{subject} of {study_name} show {_format_verdicts(reported_terms)}{qualifier}."

    figures = "; ".join(
        _format_figures(term, effects, f" {term['estimate_unit']}") for term in reported_terms
    )
    sentences = [
        f"{opening}, {figures}.",
        TEST_SCALE_NOTES.get(first_term["tested_response"]),
        _describe_positions(first_term, measure_effects),
        _describe_unreported_terms(terms),
    ]
    if any(map(_has_conflicting_interval, reported_terms)):
        sentences.append(
            "The intervals are of the raw values, which a few extreme ones sway more than the tests."
        )
    if first_term["converged"] is False:
        sentences.append("The model did not converge.")
    yield claim, " ".join(filter(None, sentences))


def _create_prediction_claims(db: Database, study: str) -> Claims:
    """Yield the claim on the first featured predictor, which is surprisal if there is one."""
    all_effects = run_query(db, load_query("design/predicted_terms", study=study))
    if all_effects.is_empty():
        return
    predictor, effects = next(iterate_groups(all_effects, "predictor", "model_name", "value_unit"))
    if not (terms := _list_terms(effects)):
        return
    reported_terms = _select_reported_terms(terms)
    verdicts = _format_verdicts(reported_terms)
    claim = f"For {format_study_name(db, study)}, {format_predictor(predictor)} predicts {verdicts}."
    figures = "; ".join(_format_figures(term, effects, get_unit(predictor)) for term in reported_terms)
    sentences = [f"Over the items' effect spans, {figures}.", _describe_unreported_terms(terms)]
    yield claim, " ".join(filter(None, sentences))


def _list_terms(effects: pl.DataFrame) -> list[Record]:
    """Return the planned contrasts, then the terms of the study's `contrast` factor, then the others."""
    terms = effects.filter(pl.col("omnibus").is_null()).to_dicts()
    first_variables = set(terms[0]["variables"]) if terms else set()
    return sorted(
        terms, key=lambda term: (term["kind"] != "planned", first_variables.isdisjoint(term["variables"]))
    )


def _select_reported_terms(terms: Sequence[Record]) -> list[Record]:
    """Return the first few `terms`, with a significant interaction before the effects that it qualifies."""
    return sorted(
        terms[:MAX_NAMES_PER_SENTENCE],
        key=lambda term: (term["kind"] != "planned", not _is_significant_interaction(term)),
    )


def _is_significant_interaction(term: Record) -> bool:
    return term["kind"] == "interaction" and bool(term["is_clear"])


def _describe_unreported_terms(terms: Sequence[Record]) -> str | None:
    if not (remaining_terms := terms[MAX_NAMES_PER_SENTENCE:]):
        return None
    significant_count = sum(bool(term["is_clear"]) for term in remaining_terms)
    return (
        f"The report has {len(remaining_terms)} more, of which {significant_count or 'none'} reached p < .05."
    )


def _format_verdicts(terms: Sequence[Record]) -> str:
    verdicts = []
    for term in terms:
        verdict = f"{VERDICTS_BY_SIGNIFICANCE[term['is_clear']]} {format_term_name(term)}"
        if term["is_clear"] and term["first_level"] is not None:
            verdict += f" ({format_comparison(term)})"
        verdicts.append(verdict)
    return join_words(verdicts)


def _format_figures(term: Record, effects: pl.DataFrame, unit: str) -> str:
    """Format a term's estimate and test. An omnibus test's pairwise contrasts are looked up in `effects`."""
    if term["is_omnibus"]:
        text = f"for {term['contrast']}, {format_test(term)}"
        significant_pairs = effects.filter(omnibus=term["contrast"], is_clear=True)
        if term["is_clear"] and not significant_pairs.is_empty():
            pairs = significant_pairs.head(MAX_NAMES_PER_SENTENCE).to_dicts()
            text += f", and {join_words([_format_contrast_estimate(pair, unit) for pair in pairs])}"
        return text
    text = _format_contrast_estimate(term, unit)
    if term["response_kind"] == "duration" and term["place_size"] > 1:
        text += f", or {format_figure(term['estimate'] * term['place_size'])} ms summed"
    if term["p_value"] is not None:
        text += f", {format_apa_p_value(term['p_value'])}"
    return text


def _format_contrast_estimate(effect: Record, unit: str) -> str:
    return f"“{effect['contrast']}” is {format_estimate(effect, 'estimate', unit)}"


def _describe_positions(term: Record, effects: pl.DataFrame) -> str | None:
    """List the term's estimate at each position, so that a spillover effect is not missed."""
    rows = effects.filter(pl.col("roi").is_not_null(), contrast=term["contrast"]).drop_nulls("estimate")
    if rows.height < 2:
        return None
    unit = " ms" if term["response_kind"] == "duration" else ""
    estimates = [f"{format_estimate(row, 'estimate', unit)} at {row['roi']}" for row in rows.to_dicts()]
    return f"By distance from the critical place, “{term['contrast']}” is {join_words(estimates)}."


def _has_conflicting_interval(term: Record) -> bool:
    """Return whether the interval of the raw values and the test differ in significance or in sign."""
    if term["tested_response"] not in TEST_SCALE_NOTES or term["ci_low"] is None:
        return False
    is_interval_significant = term["ci_low"] * term["ci_high"] > 0
    if is_interval_significant != term["is_clear"]:
        return True
    return is_interval_significant and term["estimate"] * term["tested_estimate"] < 0
