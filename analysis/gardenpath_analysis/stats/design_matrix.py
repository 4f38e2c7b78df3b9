"""Builds the design matrix of a formula's terms from a table."""

from collections.abc import Sequence
from functools import reduce
from itertools import product
from operator import mul

import numpy as np
import polars as pl

from gardenpath.formula import Term

INTERCEPT = "(Intercept)"


def build_design_matrix(
    terms: Sequence[Term], has_intercept: bool, rows: pl.DataFrame
) -> tuple[np.ndarray, list[str]]:
    """Return the design matrix and its column names. An interaction is the product of its variables.

    Factors should already be replaced with their sum codes. A column that is still text, as when a plan has
    `item` as a fixed effect, gets treatment coding.
    """
    columns = [(INTERCEPT, [np.ones(rows.height)])] if has_intercept else []
    is_constant_spanned = has_intercept
    for term in terms:
        # As in R, the first factor of a model without an intercept has a column for every level.
        is_full_rank = not is_constant_spanned and len(term) == 1 and rows[term[0]].dtype == pl.String
        is_constant_spanned |= is_full_rank
        for combination in product(*(_encode_variable(rows[name], is_full_rank) for name in term)):
            columns.append((":".join(name for name, _ in combination), [values for _, values in combination]))
    matrix = np.empty((rows.height, len(columns)))
    for index, (_, multiplicands) in enumerate(columns):
        matrix[:, index] = reduce(mul, multiplicands)
    return matrix, [name for name, _ in columns]


def _encode_variable(values: pl.Series, is_full_rank: bool) -> list[tuple[str, np.ndarray]]:
    """Return the name and the values of each column that represents `values`."""
    if values.dtype != pl.String:
        return [(values.name, values.cast(pl.Float64).to_numpy())]
    levels = values.unique().sort().to_list()
    if len(levels) == 1:
        levels_by_name = {values.name: levels[0]}
    elif is_full_rank:
        levels_by_name = {f"{values.name}.{level}": level for level in levels}
    else:
        levels_by_name = {f"{values.name}.{number}": level for number, level in enumerate(levels[1:], 1)}
    return [(name, (values == level).cast(pl.Float64).to_numpy()) for name, level in levels_by_name.items()]
