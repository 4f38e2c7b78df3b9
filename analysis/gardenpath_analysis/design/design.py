"""A study's experimental design: its cells, their factor levels, and their sum coding."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np
import polars as pl

from gardenpath.studies.plan import AnalysisPlan
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.stats.coding import build_sum_codes

# The columns that identify a cell. With a factor that varies between items, one condition has several cells.
CELL_COLUMNS = ["condition", "cell"]
# The column of a model's rows that holds each row's index in `Design.cells`.
CELL_INDEX_COLUMN = "_number"


@dataclass(frozen=True)
class Design:
    """The cells of a study, and the factors that distinguish them.

    Args:
        cells: For each cell, the sentences' condition and cell, and then its level of each of `variables`.
        factors: The levels of each factor that has several, in order. The study's `contrast` comes first.
        levels: For each of `factors`, the level of every cell.
        plan: The study's analysis plan.
        variables: The factors that are imported variables, such as a participant group, and not properties of
            the sentences.
    """

    cells: list[tuple[str, ...]]
    factors: dict[str, list[str]]
    levels: dict[str, np.ndarray]
    plan: AnalysisPlan
    variables: list[str] = field(default_factory=list)

    @classmethod
    def from_study(cls, db: Database, study: str, observed_cells: pl.DataFrame | None = None) -> Design:
        """Read the design of a study's experimental sentences, restricted to any `observed_cells`."""
        rows = run_query(db, load_query("design/cell_levels", study=study))
        if observed_cells is not None:
            rows = rows.join(observed_cells, on=CELL_COLUMNS, how="semi", maintain_order="left")
        cells = rows[CELL_COLUMNS].unique(maintain_order=True).rows()
        level_by_factor_and_cell: dict[tuple[str, ...], str] = {
            (factor, condition, cell): level for condition, cell, factor, level, _ in rows.iter_rows()
        }
        contrast_factor = run_query(db, "SELECT contrast FROM studies WHERE study = ?", study).item()
        declared_levels = read_factor_levels(db, study)
        factors, levels = {}, {}
        for factor in sorted(declared_levels, key=lambda factor: factor != contrast_factor):
            cell_levels = [level_by_factor_and_cell.get((factor, *cell)) for cell in cells]
            used_levels = [level for level in declared_levels[factor] if level in cell_levels]
            if len(used_levels) > 1:
                factors[factor], levels[factor] = used_levels, np.array(cell_levels)
        return cls(cells, factors, levels, read_analysis_plan(db, study))

    @property
    def sentence_factors(self) -> list[str]:
        return [name for name in self.factors if name not in self.variables]

    @property
    def is_crossed(self) -> bool:
        """Whether the sentences' cells are exactly the combinations of their factors' levels."""
        names = self.sentence_factors
        actual_combinations = {
            cell[: len(CELL_COLUMNS)]: tuple(self.levels[name][index] for name in names)
            for index, cell in enumerate(self.cells)
        }
        all_combinations = product(*(self.factors[name] for name in names))
        return bool(names) and Counter(actual_combinations.values()) == Counter(all_combinations)

    def split_cells(self, rows: pl.DataFrame) -> Design:
        """Return the design whose cells are the distinct `rows`.

        Args:
            rows: A condition, a cell, and further text columns, each of which becomes a factor.
        """

        def find_parent_index(cell: tuple[str, ...]) -> int:
            return self.cells.index(cell[: len(CELL_COLUMNS)])

        cells = sorted(rows.unique().rows(), key=lambda cell: (find_parent_index(cell), cell))
        parent_indices = [find_parent_index(cell) for cell in cells]
        factors = dict(self.factors)
        levels = {factor: cell_levels[parent_indices] for factor, cell_levels in self.levels.items()}
        variables = rows.columns[len(CELL_COLUMNS) :]
        for column_index, name in enumerate(variables, start=len(CELL_COLUMNS)):
            levels[name] = np.array([cell[column_index] for cell in cells])
            factors[name] = sorted(set(levels[name].tolist()))
        return replace(self, cells=cells, factors=factors, levels=levels, variables=variables)

    def build_code_columns(self, reserved_names: Collection[str] = ()) -> dict[str, list[pl.Series]]:
        """Return each factor's sum-coded columns, with one row per cell.

        The additional factor `condition` has a level for each of the sentences' cells.

        Args:
            reserved_names: Names that the numbered columns of a factor with three or more levels must avoid.
        """
        sentence_cells = list(dict.fromkeys(cell[: len(CELL_COLUMNS)] for cell in self.cells))
        conditions = [str(sentence_cells.index(cell[: len(CELL_COLUMNS)])) for cell in self.cells]
        cell_levels = {"condition": conditions} | {
            name: levels.tolist() for name, levels in self.levels.items()
        }
        factors = {"condition": list(dict.fromkeys(conditions))} | self.factors
        used_names = {*reserved_names, *factors}
        columns = {}
        for name, levels in factors.items():
            columns[name] = build_sum_codes(pl.Series(name, cell_levels[name]), levels, used_names)
            used_names |= {column.name for column in columns[name]}
        return columns

    def find_cell_indices(self, rows: pl.DataFrame) -> pl.Series:
        """Return each row's index in `cells`. `rows` has a condition, a cell, and each of `variables`."""
        cells = pl.DataFrame(self.cells, schema=rows.columns, orient="row").with_row_index(CELL_INDEX_COLUMN)
        return rows.join(cells, on=rows.columns, how="left", maintain_order="left")[CELL_INDEX_COLUMN]

    def build_cell_mask(self, level_by_factor: Mapping[str, str]) -> np.ndarray:
        """Return whether each cell has all the levels in `level_by_factor`."""
        mask = np.ones(len(self.cells), bool)
        for factor, level in level_by_factor.items():
            mask &= self.levels[factor] == level
        return mask


def read_factor_levels(db: Database, study: str) -> dict[str, list[str]]:
    """Return each factor's levels in their declared order, with the factors sorted by name."""
    return dict(run_query(db, load_query("design/factor_levels", study=study)).rows())


def read_analysis_plan(db: Database, study: str) -> AnalysisPlan:
    plan_json = run_query(db, "SELECT analysis::VARCHAR FROM studies WHERE study = ?", study).item()
    return AnalysisPlan.model_validate_json(plan_json)
