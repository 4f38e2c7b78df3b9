"""Reads a study's factors, and sum-codes them for a mixed model."""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.coding import build_sum_codes, make_unique_name

# The tables that `read_factors` queries, for the `reads` of an analysis that calls it.
FACTOR_TABLES = ("sentences", "sentence_factors", "factor_levels")


class CodedRows(NamedTuple):
    """Rows with sum-coded columns for the factors that vary in them.

    Attributes:
        binary_factors: The levels of each two-level factor, by the name of its one code column.
        multilevel_codes: The names of the code columns of each factor with more than two levels.
    """

    rows: pl.DataFrame
    binary_factors: dict[str, list[str]]
    multilevel_codes: dict[str, list[str]]


@dataclass(frozen=True)
class Factors:
    """The factors of a study's experimental sentences.

    Attributes:
        levels: Each factor's levels, in the study's order.
        levels_by_sentence: For each factor, the level of each `sentence_id`.
    """

    levels: dict[str, list[str]]
    levels_by_sentence: dict[str, dict[int, str]]

    def get_sentence_levels(self, sentence_id: int) -> frozenset[tuple[str, str | None]]:
        """Return each factor with the sentence's level of it, which is None if it has none."""
        return frozenset(
            (factor, levels.get(sentence_id)) for factor, levels in self.levels_by_sentence.items()
        )

    def add_sum_codes(self, rows: pl.DataFrame) -> CodedRows:
        """Add the code columns of each factor that varies in `rows`, which must have a `sentence_id`."""
        binary_factors, multilevel_codes = {}, {}
        for factor, all_levels in self.levels.items():
            values = rows["sentence_id"].replace_strict(self.levels_by_sentence[factor], default=None)
            levels = [level for level in all_levels if level in values]
            # A factor's name may collide with a column of `rows`, such as `role`.
            column_name = make_unique_name(factor, rows.columns)
            codes = build_sum_codes(values.alias(column_name), levels, [*rows.columns, *self.levels])
            rows = rows.with_columns(codes)
            if len(levels) == 2:
                binary_factors[column_name] = levels
            elif codes:
                multilevel_codes[column_name] = [code.name for code in codes]
        return CodedRows(rows, binary_factors, multilevel_codes)


def read_factors(db: Database, study: str) -> Factors:
    levels, levels_by_sentence = {}, {}
    sentence_levels = run_query(db, load_query("comprehension/sentence_levels", study=study))
    for (factor,), rows in sentence_levels.partition_by("factor", as_dict=True).items():
        levels[factor] = rows["level"].unique(maintain_order=True).to_list()
        levels_by_sentence[factor] = dict(rows.select("sentence_id", "level").iter_rows())
    return Factors(levels, levels_by_sentence)
