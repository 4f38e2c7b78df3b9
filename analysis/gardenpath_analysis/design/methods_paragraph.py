"""Describes a study's participants, materials, exclusions and models, for a paper's methods section."""

from collections.abc import Iterator

from gardenpath import __version__
from gardenpath.studies.plan import AnalysisPlan, Condition, Exclusions
from gardenpath_analysis.database import Database, Record, iterate_groups, run_query
from gardenpath_analysis.design.design import read_analysis_plan, read_factor_levels
from gardenpath_analysis.design.participant_groups import find_participant_groups
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.phrases import format_identifier
from gardenpath_analysis.report.tables import join_words

RESPONSE_DESCRIPTIONS = {
    "log_rt": "Reading times were tested as natural logs, and effects in milliseconds come from the same "
    "model of the raw times.",
    "residual_rt": "Reading times were residuals from each participant's regression on length in characters, "
    "fillers included.",
    "z_rating": "Ratings were tested as z-scores of each participant's ratings, fillers included, and "
    "effects in points come from the same model of the raw ratings, as do tests between participants.",
}
FAMILY_DESCRIPTIONS = {
    "gaussian": "Linear mixed models were fitted by REML, with Satterthwaite's degrees of freedom.",
    "binomial": "Binary responses had logistic mixed models with likelihood-ratio tests.",
}
TRANSFORM_DESCRIPTIONS = {"log": "log-transformed", "z": "z-scored"}


def build_methods_paragraph(db: Database, study: str) -> str:
    plan = read_analysis_plan(db, study)
    sentences = [
        *_describe_participants(db, study, plan.exclusions),
        _describe_materials(db, study),
        *_describe_item_and_trial_exclusions(db, study, plan.exclusions),
        *_describe_reading_exclusions(db, study, plan.exclusions),
        *_describe_models(db, study, plan),
    ]
    return " ".join(sentences)


def _describe_participants(db: Database, study: str, rules: Exclusions) -> Iterator[str]:
    exclusions = run_query(db, load_query("design/participant_exclusions", study=study))["exclusion"]
    if exclusions.is_empty():
        yield "The data were means over participants."
        return
    yield f"The study had {_format_noun_count(exclusions.len(), 'participant')}."
    if counts := exclusions.drop_nulls().value_counts().sort("exclusion").rows():
        reasons = [f"{count} {_format_reason(exclusion, rules)}" for exclusion, count in counts]
        yield f"We excluded {join_words(reasons)}, which left {exclusions.null_count()}."
    for name in find_participant_groups(db, study):
        group_sizes = run_query(db, load_query("design/group_sizes", study=study, variable=name))
        levels = join_words([f"{level} (n = {count})" for level, count in group_sizes.rows()])
        yield f"The between-participant factor {format_identifier(name)} had the levels {levels}."


def _describe_materials(db: Database, study: str) -> str:
    counts = run_query(db, load_query("design/material_counts", study=study)).row(0, named=True)
    items = _format_noun_count(counts["item_count"], "experimental item")
    text = f"The materials were {items} in {_format_noun_count(counts['condition_count'], 'condition')}"
    if factors := read_factor_levels(db, study):
        descriptions = (f"{format_identifier(name)}: {', '.join(levels)}" for name, levels in factors.items())
        text += f" ({'; '.join(descriptions)})"
    if counts["filler_count"]:
        text += f", and {_format_noun_count(counts['filler_count'], 'filler')}"
    return f"{text}."


def _describe_item_and_trial_exclusions(db: Database, study: str, rules: Exclusions) -> Iterator[str]:
    item_counts = run_query(db, load_query("design/item_exclusions", study=study))
    if not item_counts.is_empty():
        reasons = [
            f"{_format_noun_count(count, 'item')} {_format_reason(exclusion, rules)}"
            for exclusion, count in item_counts.rows()
        ]
        yield f"We excluded {join_words(reasons)}."
    trial_counts = run_query(db, load_query("design/trial_exclusions", study=study))
    if not trial_counts.is_empty():
        total = trial_counts["total_count"][0]
        reasons = [
            f"{_format_count_and_percent(count, total)} {_format_reason(exclusion, rules)}"
            for exclusion, count in trial_counts["exclusion", "trial_count"].rows()
        ]
        yield f"Of the remaining {total:,} experimental trials, we excluded {join_words(reasons)}."


def _describe_reading_exclusions(db: Database, study: str, rules: Exclusions) -> Iterator[str]:
    outcomes = run_query(db, load_query("design/duration_outcomes", study=study))
    for key, rows in iterate_groups(outcomes, "measure"):
        counts = dict(rows["outcome", "n_readings"].rows())
        cutoffs = _format_cutoffs(rows.row(0, named=True), rules)
        total = sum(counts.get(outcome, 0) for outcome in ("kept", *cutoffs))
        if cutoffs and total:
            reasons = [
                f"{_format_count_and_percent(counts.get(outcome, 0), total)} {cutoff}"
                for outcome, cutoff in cutoffs.items()
            ]
            yield (
                f"Of the {total:,} {format_identifier(key['measure'])} times in the experimental trials "
                f"that were kept, we removed {join_words(reasons)}."
            )


def _format_cutoffs(bounds: Record, rules: Exclusions) -> dict[str, str]:
    """Describe each cutoff that applies, keyed by its outcome in `reading_exclusions`.

    `bounds` is the measure's row of `reading_bounds`.
    """
    default_maximum_template = "above {:,g} ms"
    if bounds["unit"] == "region" and (ms_per_word := bounds["ms_per_further_word"]):
        default_maximum_template += f" (plus {ms_per_word:,} ms for each further word of a region)"
    sd_template = "more than {:g} SDs from the mean"
    if rules.sd_within:
        sd_template += f" of their {join_words([*rules.sd_within])}"
    cutoffs = [
        ("below min_rt_ms", bounds["min_rt_ms"], "below {:,g} ms"),
        ("too short to be reading", bounds["shortest_ms"], "below {:,g} ms"),
        ("above max_rt_ms", bounds["max_rt_ms"], "above {:,g} ms"),
        ("too long to be reading", bounds["longest_ms"], default_maximum_template),
        ("beyond max_sd", rules.max_sd, sd_template),
    ]
    return {outcome: template.format(limit) for outcome, limit, template in cutoffs if limit is not None}


def _describe_models(db: Database, study: str, plan: AnalysisPlan) -> Iterator[str]:
    tests = run_query(db, load_query("design/main_model_tests", study=study))
    if tests.is_empty():
        return
    yield from (text for response, text in RESPONSE_DESCRIPTIONS.items() if response in tests["response"])
    yield from (text for family, text in FAMILY_DESCRIPTIONS.items() if family in tests["family"])
    yield "Factors were sum-coded, and numeric variables were centred."
    for name, transforms in plan.transforms.items():
        descriptions = [
            TRANSFORM_DESCRIPTIONS[transform] for transform in transforms if transform != "factor"
        ]
        if descriptions:
            yield f"The variable {name} was {join_words(sorted(descriptions))}."
    models = tests.select("measure", "formula_used", "n").unique(maintain_order=True)
    for measure, formula, row_count in models.rows():
        measure_name = format_identifier(measure)
        yield f"The model of {measure_name} was {formula}, fitted to {row_count:,} observations."
    if tests["is_omnibus"].any():
        yield "Terms with several contrasts had an omnibus test, and their contrasts had Holm's correction."
    yield "No correction was made for the number of places or measures."
    yield f"The software was gardenpath {__version__}."


def _format_reason(exclusion: str, rules: Exclusions) -> str:
    """Convert an `exclusion` of `excluded_trials` to a phrase that follows a count."""
    reasons = {
        "participant listed in the plan": "that the analysis plan lists",
        "item listed in the plan": "that the analysis plan lists",
        "participant below min_accuracy": f"with under {100 * (rules.min_accuracy or 0):g}% right answers",
        "answered wrongly": "with a wrong answer to the question",
    }
    for name in rules.keep_if | rules.drop_if:
        conditions = []
        if name in rules.keep_if:
            conditions.append(f"not {_format_condition(rules.keep_if[name])}")
        if name in rules.drop_if:
            conditions.append(_format_condition(rules.drop_if[name]))
        reasons[f"ruled out by {name}"] = (
            f"for which {format_identifier(name)} was {' or was '.join(conditions)}"
        )
    return reasons[exclusion]


def _format_condition(condition: Condition) -> str:
    if condition.values:
        return join_words([f"“{value}”" for value in condition.values], "or")
    if condition.min is None:
        return f"at most {condition.max:g}"
    if condition.max is None:
        return f"at least {condition.min:g}"
    return f"from {condition.min:g} to {condition.max:g}"


def _format_noun_count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _format_count_and_percent(count: int, total: int) -> str:
    proportion = count / total
    return f"{count:,} (under 0.1%)" if 0 < proportion < 0.001 else f"{count:,} ({proportion:.1%})"
