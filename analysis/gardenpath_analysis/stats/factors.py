"""Sum codes the text and categorical columns of an arbitrary table, under names that show their levels."""

import math
from collections.abc import Mapping

import polars as pl

from gardenpath.formula import Formula
from gardenpath_analysis.stats.coding import Codes, build_sum_codes, make_unique_name


def list_factor_levels(rows: pl.DataFrame, formula: Formula) -> dict[str, list[str]]:
    """Return the observed levels of each factor among the effects of `formula`.

    An `Enum` keeps its declared order, and other levels are sorted. Raises ValueError if a factor has too few
    levels, or a term too many.
    """
    factor_levels = {}
    for name in sorted(formula.fixed_variables | formula.slope_variables):
        values = rows[name].cast(pl.String) if rows[name].dtype == pl.Categorical else rows[name]
        if values.dtype in (pl.String, pl.Enum):
            levels = factor_levels[name] = values.unique().sort().to_list()
            if len(levels) < 2:
                raise ValueError(
                    f"the factor {name} has only the level {levels[0]!r} in the {rows.height} complete rows"
                )
    # Checked before coding, since the codes of numbers that were read as text can exhaust memory.
    slopes = [term for random_term in formula.random_terms for term in random_term.terms]
    for term in [*formula.terms, *slopes]:
        column_count = math.prod(len(factor_levels[name]) - 1 for name in term if name in factor_levels)
        if column_count > max(1, rows.height / 2):
            raise ValueError(
                f"the term {':'.join(term)} needs {column_count} columns for {rows.height} rows; "
                "text is coded as a factor, so convert any numbers to a numeric type"
            )
    return factor_levels


def code_factors(rows: pl.DataFrame, factor_levels: Mapping[str, list[str]]) -> tuple[pl.DataFrame, Codes]:
    """Add the sum codes of each factor to `rows`, as columns named `factor[level]`."""
    codes: dict[str, list[str]] = {}
    for name, levels in factor_levels.items():
        codes[name] = []
        for column, level in zip(build_sum_codes(rows[name], levels), levels[:-1], strict=True):
            column_name = make_unique_name(f"{name}[{level}]", rows.columns)
            rows = rows.with_columns(column.alias(column_name))
            codes[name].append(column_name)
    return rows, codes
