"""Sum coding, in which a two-level factor's coefficient is a difference, and the intercept a grand mean."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product

import polars as pl

from gardenpath.formula import Formula, RandomTerm, Term

# For each factor of a formula, the names of the numeric columns that code it.
type Codes = Mapping[str, Sequence[str]]


def build_sum_codes(
    values: pl.Series, levels: list[str], reserved_names: Collection[str] = ()
) -> list[pl.Series]:
    """Return a column for each of `levels` but the last, with +0.5 at that level and -0.5 at the last.

    A single column has the name of `values`. Several are numbered, after as many underscores as are needed
    to avoid `reserved_names`.
    """
    prefix, numbers = f"{values.name}_", range(1, len(levels))
    while any(f"{prefix}{number}" in reserved_names for number in numbers):
        prefix += "_"
    return [
        (0.5 * (values == level) - 0.5 * (values == levels[-1])).alias(
            values.name if len(levels) == 2 else f"{prefix}{number}"
        )
        for number, level in zip(numbers, levels, strict=False)
    ]


def make_unique_name(name: str, reserved_names: Collection[str]) -> str:
    while name in reserved_names:
        name += "_"
    return name


def expand_terms(terms: Iterable[Term], codes: Codes) -> tuple[Term, ...]:
    """Replace each of `terms` with one term for each combination of its factors' columns."""
    return tuple(
        coded_term for term in terms for coded_term in product(*(codes.get(name, [name]) for name in term))
    )


def expand_formula(formula: Formula, codes: Codes) -> Formula:
    """Replace each factor of `formula` with its columns in `codes`.

    `||` removes the correlations between terms, and keeps those between the columns of one term. Without
    them the last level would be assumed to have the largest variance, and every test would depend on the
    order of the levels.
    """
    random_terms = []
    for random_term in formula.random_terms:
        separate_terms = [
            term
            for term in random_term.terms
            if not random_term.is_correlated and len(expand_terms([term], codes)) > 1
        ]
        slopes = expand_terms((term for term in random_term.terms if term not in separate_terms), codes)
        if slopes or random_term.has_intercept:
            is_correlated = random_term.is_correlated or not slopes
            random_terms.append(replace(random_term, terms=slopes, is_correlated=is_correlated))
        random_terms += [
            RandomTerm(expand_terms([term], codes), random_term.grouping, has_intercept=False)
            for term in separate_terms
        ]
    return replace(formula, terms=expand_terms(formula.terms, codes), random_terms=tuple(random_terms))
