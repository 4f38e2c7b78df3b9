"""Formats an effect, its test and its analysis region, for the findings and the write-up.

An `effect` is a row of `design_effects`, or a predictor's test with the same columns.
"""

from gardenpath_analysis.database import Database, Record, run_query
from gardenpath_analysis.report.phrases import format_identifier
from gardenpath_analysis.report.tables import format_number, format_p_value, join_words

HAS_CRITICAL_WORD_SQL = """
    SELECT bool_or(critical_word IS NOT NULL) FROM sentences WHERE study = ? AND kind = 'experimental'
"""
# For each response kind, how the first level compares with the second: if it is higher, and if it is lower.
COMPARISON_TEMPLATES = {
    "duration": ("{is} read more slowly than", "{is} read faster than"),
    "binary": ("{has} more {measure} than", "{has} fewer {measure} than"),
    "accuracy": ("{is} answered correctly more often than", "{is} answered correctly less often than"),
    "rating": ("{is} rated higher than", "{is} rated lower than"),
    "choice": ("{is} rated 1 more often than", "{is} rated 1 less often than"),
    "predictor": ("{is} higher than", "{is} lower than"),
}
STATISTIC_SYMBOLS = {"Satterthwaite t": "t", "likelihood ratio": "χ²"}


def format_term_name(effect: Record) -> str:
    """Return text such as "effect of ambiguity" or "interaction of ambiguity and trial"."""
    if not effect["variables"]:
        return f"effect for “{effect['contrast']}”"
    names = [format_identifier(name) for name in effect["variables"]]
    return f"{'interaction' if len(names) > 1 else 'effect'} of {join_words(names)}"


def format_comparison(effect: Record, *, is_past_tense: bool = False) -> str:
    """State the direction of a difference between two levels, without assuming which is the garden path."""
    higher_template, lower_template = COMPARISON_TEMPLATES[effect["response_kind"]]
    template = higher_template if effect["tested_estimate"] > 0 else lower_template
    verbs = {"is": "was", "has": "had"} if is_past_tense else {"is": "is", "has": "has"}
    predicate = template.format(**verbs, measure=format_identifier(effect.get("measure", "")))
    return f"“{effect['first_level']}” {predicate} “{effect['second_level']}”"


def format_apa_p_value(p_value: float) -> str:
    """Return text such as "p = .005" or "p < .001"."""
    return f"p {format_p_value(p_value)}" if p_value < 0.001 else f"p = {format_p_value(p_value)}"


def format_test(effect: Record) -> str:
    """Return text such as "t(22.4) = 3.10, p = .005"."""
    symbol = STATISTIC_SYMBOLS.get(effect["test"], "F")
    degrees_of_freedom = ", ".join(
        format_number(df, 1).replace(",", "").removesuffix(".0")
        for df in (effect["numerator_df"], effect["df"])
        if df
    )
    statistic = format_number(effect["statistic"], 2)
    return f"{symbol}({degrees_of_freedom}) = {statistic}, {format_apa_p_value(effect['p_value'])}"


def format_analysis_region(db: Database, effect: Record) -> str:
    """Name the segments that an effect on reading was measured at.

    `effect` also has the measure's `unit`, which is what one reading covers: a word or a region.
    """
    unit, roi = effect["unit"], effect["roi"]
    has_critical_word = run_query(db, HAS_CRITICAL_WORD_SQL, effect["study"]).item()
    if roi is not None:
        segment = "word" if has_critical_word and unit != "region" else "region"
        return f"the critical {segment}" if roi == 0 else f"{segment} {roi} after the critical one"
    if effect["place"] != "span":
        return f"the region “{effect['place']}”"
    if not has_critical_word:
        return "the critical region"
    if unit == "region":
        return "the regions of the critical word and the next two"
    if unit == "word" and effect["place_size"] < 2:
        return "the part of the effect span that was read"
    return "the critical word and the next two"
