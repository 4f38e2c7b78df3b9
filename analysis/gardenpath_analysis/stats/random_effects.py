"""Selects the maximal random effects that a design supports, and simplifies them in a fixed order."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from gardenpath.formula import Formula, RandomTerm, format_term, parse_formula
from gardenpath_analysis.stats.coding import Codes, expand_terms


def add_random_effects(
    rows: pl.DataFrame,
    formula: str,
    groups: Sequence[str],
    *,
    slopes: Sequence[str] | None = None,
    is_correlated: bool = True,
    codes: Codes | None = None,
) -> str:
    """Append to `formula` a random intercept for each of `groups`, and every slope that `rows` support.

    A slope's variables must vary within most of the group's levels, and the group must have fewer effects
    than there are rows. A group with one level, or with one row for each level, is omitted. `slopes` limits
    the candidate terms, by label.
    """
    codes = codes or {}
    candidates = [
        term for term in parse_formula(formula).terms if slopes is None or format_term(term) in slopes
    ]
    for group in groups:
        level_count = rows[group].drop_nulls().n_unique()
        if level_count < 2 or level_count == rows.height:
            continue
        terms = sorted(
            (term for term in candidates if has_variation_within(rows, term, group, codes)), key=len
        )
        while terms and level_count * (len(expand_terms(terms, codes)) + 1) >= rows.height:
            terms = [term for term in terms if len(term) < len(terms[-1])]
        formula += f" + {RandomTerm(tuple(terms), (group,), is_correlated=is_correlated or not terms)}"
    return formula


def simplify_random_effects(formula: Formula, *, is_converged: bool) -> tuple[Formula, str] | None:
    """Return the formula to fit after a singular or unconverged fit, and a description of the change.

    A converged fit without correlations is final even if it is singular. Its zero variances change no
    estimate, and removing a slope that the design requires would make the tests anticonservative.
    """
    if any(term.is_correlated and term.has_intercept + len(term.terms) > 1 for term in formula.random_terms):
        uncorrelated = tuple(replace(term, is_correlated=not term.terms) for term in formula.random_terms)
        return replace(formula, random_terms=uncorrelated), "removed the correlations between random effects"
    max_degree = max((len(slope) for term in formula.random_terms for slope in term.terms), default=0)
    if is_converged or max_degree == 0:
        return None
    remaining_terms = []
    for term in formula.random_terms:
        slopes = tuple(slope for slope in term.terms if len(slope) < max_degree)
        if slopes or term.has_intercept:
            remaining_terms.append(replace(term, terms=slopes, is_correlated=not slopes))
    if not remaining_terms:
        return None
    description = "removed the random slopes"
    if max_degree > 1:
        description += f" of {max_degree}-way interactions"
    return replace(formula, random_terms=tuple(remaining_terms)), description


def has_variation_within(rows: pl.DataFrame, variables: Sequence[str], group: str, codes: Codes) -> bool:
    """Return whether all of `variables` vary within more than half of the levels of `group`."""
    has_variation = pl.all_horizontal(
        pl.any_horizontal(pl.col(column).n_unique() > 1 for column in codes.get(name, [name]))
        for name in variables
    )
    # The spaces keep the alias distinct from `group`, which is an identifier.
    levels = rows.group_by(group).agg(has_variation.alias("has variation"))
    return 2 * levels["has variation"].sum() > levels.height
