"""Text for a paper on a user's study: a methods paragraph, and each test as a sentence in APA style."""

from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, Record, run_query, store_rows
from gardenpath_analysis.design.effect_phrases import (
    format_analysis_region,
    format_apa_p_value,
    format_comparison,
    format_term_name,
    format_test,
)
from gardenpath_analysis.design.methods_paragraph import build_methods_paragraph
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.phrases import format_figure, format_identifier
from gardenpath_analysis.report.studies import list_user_studies
from gardenpath_analysis.report.tables import format_number

TEST_SCALE_PREFIXES = {
    "log_rt": "on log times, ",
    "z_rating": "on z-scores, ",
    "residual_rt": "on residual times, ",
}
MIN_DECIMALS = 2
MAX_DECIMALS = 6


def store_write_ups(db: Database, params: AnalysisParams) -> None:
    """Fill the table `write_up` for each of the user's studies that has condition means."""
    for study in list_user_studies(db):
        if run_query(db, "FROM design_means WHERE study = ? LIMIT 1", study).is_empty():
            continue
        rows = [
            {"part": "methods", "text": build_methods_paragraph(db, study)},
            *_build_result_rows(db, study),
        ]
        rows = [row | {"study": study, "position": position} for position, row in enumerate(rows, start=1)]
        store_rows(db, "write_up", rows)


def _build_result_rows(db: Database, study: str) -> list[Record]:
    effects = run_query(db, load_query("design/tested_effects", study=study)).to_dicts()
    openings: dict[tuple[str, str], str] = {}
    rows = []
    for effect in effects:
        key = (effect["measure"], effect["place"])
        if key not in openings:
            openings[key] = _format_opening(db, effect)
        rows.append(effect | {"part": "results", "text": _format_result(effect, openings[key])})
    return rows


def _format_opening(db: Database, effect: Record) -> str:
    measure = effect["measure"]
    if effect["place"] != "sentence":
        return f"For the {format_identifier(measure)} measure at {format_analysis_region(db, effect)}"
    if effect["response_kind"] in ("rating", "choice"):
        return f"For ratings on the scale “{measure}”"
    return f"For comprehension {measure}"


def _format_result(effect: Record, opening: str) -> str:
    """Return the sentence for one effect: its significance, its estimate in raw units, and its test."""
    text = opening
    if not effect["is_main"]:
        text += f", in the model “{effect['formula_name']}”"
    text += f", {_format_significance(effect)}"
    scale_prefix = TEST_SCALE_PREFIXES.get(effect["tested_response"], "")
    if effect["is_omnibus"]:
        return f"{text}, {scale_prefix}{format_test(effect)}."
    if effect["is_clear"] and effect["first_level"] is not None:
        text += f": {format_comparison(effect, is_past_tense=True)}"
    if effect["estimate"] is not None:
        interval = f"95% CI [{format_figure(effect['ci_low'])}, {format_figure(effect['ci_high'])}]"
        text += f" ({format_figure(effect['estimate'])} {effect['estimate_unit']}, {interval})"
    coefficient = _format_coefficient(effect["tested_estimate"])
    std_error = _format_coefficient(effect["tested_std_error"])
    text += f", {scale_prefix}b = {coefficient}, SE = {std_error}, {format_test(effect)}"
    if effect["omnibus"] is not None:
        text += f" (Holm-corrected {format_apa_p_value(effect['holm_p_value'])})"
    return f"{text}." if effect["converged"] else f"{text}. The model did not converge."


def _format_significance(effect: Record) -> str:
    verdict = "significant" if effect["is_clear"] else "not significant"
    if effect["omnibus"] is None:
        held_levels = f" at {effect['held']}" if effect["held"] else ""
        return f"the {format_term_name(effect)}{held_levels} was {verdict}"
    if not effect["is_clear"] and effect["holm_p_value"] < 0.05:
        verdict += " given the omnibus test"
    return f"the difference “{effect['contrast']}” was {verdict}"


def _format_coefficient(value: float) -> str:
    """Format `value` with at least two significant digits, since a slope on the log scale can be tiny."""
    decimals = MIN_DECIMALS
    while decimals < MAX_DECIMALS and abs(value) < 10.0 ** (1 - decimals):
        decimals += 1
    return format_number(value, decimals)


WRITE_UP = Analysis(
    name="write_up",
    reads=(
        "design_effects",
        "design_means",
        "design_tests",
        "excluded_trials",
        "factor_levels",
        "mixed_models",
        "reading_bounds",
        "reading_exclusions",
        "reading_measures",
        "sentences",
        "studies",
        "trial_order",
        "variables",
    ),
    writes=("write_up",),
    run=store_write_ups,
)
