"""The contrasts between a design's cells, and their weights on a model's coefficients."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import polars as pl

from gardenpath.formula import Formula
from gardenpath_analysis.database import Record
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.stats.coefficients import Contrasts
from gardenpath_analysis.stats.design_matrix import build_design_matrix

# For each factor of a term, the two levels that are compared. The second is subtracted from the first.
type LevelPairs = Mapping[str, tuple[str, str]]


@dataclass(frozen=True)
class Contrast:
    """A weighted sum of cell means, or several that are tested jointly.

    Args:
        name: Says what is subtracted from what.
        kind: main effect, simple effect, interaction, slope or planned.
        weights: A weight for each of the design's cells. An omnibus test has several rows of them.
        factors: The factors whose levels it compares.
        slopes: The numeric variables whose slope it compares.
        levels: For a contrast of one factor, the two levels.
        held_levels: For a simple effect, the levels at which the other factors are held, as text.
        omnibus_name: The name of the omnibus test that it follows up.
        is_between_participants: Whether it compares participants with each other, and nothing within one.
    """

    name: str
    kind: str
    weights: np.ndarray
    factors: tuple[str, ...] = ()
    slopes: tuple[str, ...] = ()
    levels: tuple[str, str] | None = None
    held_levels: str | None = None
    omnibus_name: str | None = None
    is_between_participants: bool = False

    @property
    def is_omnibus(self) -> bool:
        return self.weights.ndim > 1

    @property
    def variables(self) -> list[str]:
        return [*self.factors, *self.slopes]

    def to_record(self) -> Record:
        """Return the columns that describe the contrast in `design_terms` and `design_tests`."""
        first_level, second_level = self.levels or (None, None)
        return {
            "contrast": self.name,
            "kind": self.kind,
            "variables": self.variables,
            "first_level": first_level,
            "second_level": second_level,
            "held": self.held_levels,
            "omnibus": self.omnibus_name,
            "is_omnibus": self.is_omnibus,
        }


def build_design_contrasts(design: Design, interacting_variables: Sequence[str] = ()) -> list[Contrast]:
    """Return each factor's main and simple effects, then the interactions, then the planned contrasts.

    Args:
        design: If its sentences have no factor, their conditions are compared.
        interacting_variables: Those of `design.variables` that take part in simple effects.
    """
    if not design.sentence_factors:
        design = _add_condition_factor(design)
    contrasts = []
    for factor in design.factors:
        contrasts += _build_term_contrasts(design, "main effect", (factor,), {})
        for held_levels in _iterate_held_levels(design, factor, interacting_variables):
            contrasts += _build_term_contrasts(design, "simple effect", (factor,), held_levels)
    for factor_count in range(2, len(design.factors) + 1):
        for factors in combinations(design.factors, factor_count):
            contrasts += _build_term_contrasts(design, "interaction", factors, {})
    return [*contrasts, *_build_planned_contrasts(design)]


def build_slope_contrasts(
    design: Design, contrasts: Sequence[Contrast], slopes: tuple[str, ...]
) -> Iterator[Contrast]:
    """Yield the mean slope of the product of `slopes`, and its interactions with `contrasts`."""
    slope_name, cell_count = " x ".join(slopes), len(design.cells)
    kind = "interaction" if len(slopes) > 1 else "slope"
    yield Contrast(slope_name, kind, np.full(cell_count, 1 / cell_count), slopes=slopes)
    for contrast in contrasts:
        if contrast.kind in ("main effect", "interaction"):
            is_difference = contrast.kind == "main effect" and not contrast.is_omnibus
            operand = f"({contrast.name})" if is_difference else contrast.name
            yield replace(
                contrast,
                name=f"{operand} x {slope_name}",
                kind="interaction",
                slopes=slopes,
                levels=None,
                omnibus_name=contrast.omnibus_name and f"{contrast.omnibus_name} x {slope_name}",
            )


def compute_coefficient_weights(
    contrasts: Sequence[Contrast],
    formula: Formula,
    cell_codes: pl.DataFrame,
    numeric_variables: Sequence[str],
) -> Contrasts:
    """Convert each contrast's weights on cells to weights on the coefficients of `formula`.

    Args:
        contrasts: Each weights only the coefficients whose numeric variables are exactly its `slopes`.
        formula: Has each factor replaced by its coded columns.
        cell_codes: The coded columns, with a row for each cell. Any other variable is at its mean of 0.
        numeric_variables: The variables of `formula` that have a slope.
    """
    other_variables = formula.fixed_variables - set(cell_codes.columns)
    cell_codes = cell_codes.with_columns(
        pl.lit(float(name in numeric_variables)).alias(name) for name in other_variables
    )
    model_matrix, coefficient_names = build_design_matrix(formula.terms, formula.has_intercept, cell_codes)
    term_variables = list(formula.terms)
    if formula.has_intercept:
        term_variables.insert(0, ())
    coefficient_slopes = [set(variables) & set(numeric_variables) for variables in term_variables]
    weights_by_contrast: dict = {}
    for contrast in contrasts:
        mask = [slopes == set(contrast.slopes) for slopes in coefficient_slopes]
        weights = (contrast.weights @ model_matrix * mask).round(12)
        rows = [dict(zip(coefficient_names, row, strict=True)) for row in np.atleast_2d(weights)]
        weights_by_contrast[contrast.name] = rows if contrast.is_omnibus else rows[0]
    return weights_by_contrast


def _add_condition_factor(design: Design) -> Design:
    conditions = [cell[0] for cell in design.cells]
    return replace(
        design,
        factors={"condition": list(dict.fromkeys(conditions))} | design.factors,
        levels=design.levels | {"condition": np.array(conditions)},
    )


def _iterate_held_levels(
    design: Design, factor: str, interacting_variables: Sequence[str]
) -> Iterator[dict[str, str]]:
    """Yield each combination of other factors' levels at which `factor` has a simple effect."""
    if factor in design.variables and factor not in interacting_variables:
        return
    sentence_factors = tuple(name for name in design.sentence_factors if name != factor)
    variables = tuple(name for name in design.variables if name != factor and name in interacting_variables)
    for held_factors in dict.fromkeys([sentence_factors, variables, sentence_factors + variables]):
        if held_factors:
            for levels in product(*(design.factors[name] for name in held_factors)):
                yield dict(zip(held_factors, levels, strict=True))


def _build_planned_contrasts(design: Design) -> Iterator[Contrast]:
    """Yield the plan's contrasts whose conditions all exist. A condition's cells split its weight equally."""
    conditions = [cell[0] for cell in design.cells]
    cell_counts = Counter(conditions)
    for name, weights in design.plan.contrasts.items():
        if all(condition in cell_counts for condition, weight in weights.items() if weight):
            cell_weights = [weights.get(condition, 0) / cell_counts[condition] for condition in conditions]
            yield Contrast(name, "planned", np.array(cell_weights))


def _build_term_contrasts(
    design: Design, kind: str, factors: tuple[str, ...], held_levels: Mapping[str, str]
) -> list[Contrast]:
    """Return the pairwise contrasts of the term `factors`, after their omnibus test if there are several.

    Each is averaged over the strata, which are the level combinations of the other factors that agree with
    `held_levels`.
    """
    held_text = ", ".join(f"{factor} = {level}" for factor, level in held_levels.items()) or None
    suffix = f" | {held_text}" if held_text else ""
    other_levels = {
        name: [held_levels[name]] if name in held_levels else levels
        for name, levels in design.factors.items()
        if name not in factors
    }
    strata = [dict(zip(other_levels, levels, strict=True)) for levels in product(*other_levels.values())]

    contrasts, weights_by_pair = [], []
    for pairs in product(*(combinations(design.factors[name], 2) for name in factors)):
        level_pairs = dict(zip(factors, pairs, strict=True))
        weights_by_stratum = [_compute_difference_weights(design, level_pairs, stratum) for stratum in strata]
        weights_by_pair.append(weights_by_stratum)
        if estimable_weights := [weights for weights in weights_by_stratum if weights is not None]:
            contrasts.append(
                Contrast(
                    _format_contrast_name(level_pairs) + suffix,
                    kind,
                    np.mean(estimable_weights, axis=0),
                    factors,
                    levels=pairs[0] if len(factors) == 1 else None,
                    held_levels=held_text,
                )
            )
    if len(contrasts) < 2:
        return contrasts

    # Where cells are missing, the pairs cover different strata, and together would test an interaction too.
    complete_strata = [
        stratum_weights
        for stratum_weights in zip(*weights_by_pair, strict=True)
        if all(weights is not None for weights in stratum_weights)
    ]
    if complete_strata:
        omnibus_weights = np.mean(complete_strata, axis=0)
    else:
        omnibus_weights = np.array([contrast.weights for contrast in contrasts])
    omnibus = Contrast(" x ".join(factors) + suffix, kind, omnibus_weights, factors, held_levels=held_text)
    return [omnibus, *(replace(contrast, omnibus_name=omnibus.name) for contrast in contrasts)]


def _compute_difference_weights(
    design: Design, level_pairs: LevelPairs, stratum: Mapping[str, str]
) -> np.ndarray | None:
    """Return the weights of a difference, or difference of differences. None if `stratum` lacks a cell."""
    weights = np.zeros(len(design.cells))
    sign_combinations = product((1, -1), repeat=len(level_pairs))
    for levels, signs in zip(product(*level_pairs.values()), sign_combinations, strict=True):
        mask = design.build_cell_mask({**stratum, **dict(zip(level_pairs, levels, strict=True))})
        if not mask.any():
            return None
        weights += np.prod(signs) * mask / mask.sum()
    return weights


def _format_contrast_name(level_pairs: LevelPairs) -> str:
    differences = [
        f"{first} - {second}" if factor == "condition" else f"{factor}: {first} - {second}"
        for factor, (first, second) in level_pairs.items()
    ]
    if len(differences) == 1:
        return differences[0]
    return " x ".join(f"({difference})" for difference in differences)
