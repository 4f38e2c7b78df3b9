"""The response, fixed-effects matrix and random-effects structure of a mixed model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import linalg, sparse

from gardenpath.formula import Formula, Term
from gardenpath_analysis.stats.design_matrix import build_design_matrix

# A column is aliased if projecting out the earlier columns leaves less than this proportion of its norm.
RANK_TOLERANCE = 1e-7
# A random effect's SD below this counts as zero. It is relative to the residual SD, or in log odds.
SINGULARITY_TOLERANCE = 1e-3


@dataclass(frozen=True)
class Group:
    """A grouping factor. Each of its levels has a random effect for each of `terms`."""

    name: str
    terms: list[str]
    level_count: int
    columns: slice  # Of `RandomEffects.z`.
    effects: slice  # Of the vector of all effects, which is ordered by level.


class RandomEffects:
    """The matrix Z, and the map from theta to the covariance of the random effects.

    A row involves one level of each group, so Z is stored as its nonzero values `z` and their column indices
    `effect_indices`. The group with the most effects is first. At every level, the effects' covariance is
    `build_factor(theta)` times its transpose. theta parameterizes the symmetric square root of each random
    term's covariance, for covariates scaled to a mean square of 1. lme4 uses a Cholesky factor instead, which
    makes the search slow if an early term has little variance.
    """

    def __init__(self, formula: Formula, rows: pl.DataFrame) -> None:
        designs = [build_design_matrix(term.terms, term.has_intercept, rows) for term in formula.random_terms]
        term_indices: dict[Term, list[int]] = {}
        column_names: dict[Term, list[str]] = {}
        for index, random_term in enumerate(formula.random_terms):
            term_indices.setdefault(random_term.grouping, []).append(index)
            column_names.setdefault(random_term.grouping, []).extend(designs[index][1])
        level_indices = {grouping: _index_levels(rows, grouping) for grouping in term_indices}

        def count_effects(grouping: Term) -> int:
            return (int(level_indices[grouping].max()) + 1) * len(column_names[grouping])

        self.groups: list[Group] = []
        self.z = np.empty((rows.height, sum(map(len, column_names.values()))))
        self.effect_indices = np.empty(self.z.shape, np.intp)
        self.effect_count = 0
        # For each random term, the row and column of each element of the factor that theta sets.
        theta_positions = [np.empty((0, 2), np.intp)] * len(designs)
        for grouping in sorted(term_indices, key=count_effects, reverse=True):
            group = self._add_group(":".join(grouping), column_names[grouping], level_indices[grouping])
            column = group.columns.start
            for index in term_indices[grouping]:
                covariates, names = designs[index]
                self.z[:, column : column + len(names)] = covariates
                is_correlated = formula.random_terms[index].is_correlated
                mask = np.tri(len(names)) if is_correlated else np.eye(len(names))
                theta_positions[index] = np.argwhere(mask) + column
                column += len(names)
        self.theta_rows, self.theta_columns = np.vstack([np.empty((0, 2), np.intp), *theta_positions]).T
        self.theta_size = self.theta_rows.size
        self.is_sd = self.theta_rows == self.theta_columns
        root_mean_squares = np.sqrt(np.square(self.z).mean(axis=0))
        self.column_scales = np.where(root_mean_squares > 0, root_mean_squares, 1)
        self.factor_basis = self._build_factor_basis()
        self._flat_basis = self.factor_basis.reshape(self.theta_size, self.z.shape[1] ** 2)

    def build_factor(self, theta: np.ndarray) -> np.ndarray:
        return (theta @ self._flat_basis).reshape(self.factor_basis.shape[1:])

    def compute_theta_gradient(self, factor_gradient: np.ndarray) -> np.ndarray:
        """Convert a gradient with respect to the factor's elements to one with respect to theta."""
        return self._flat_basis @ factor_gradient.ravel()

    def build_z_transpose(self) -> sparse.csc_array:
        """Return Z', which has one row for each random effect."""
        row_count, column_count = self.z.shape
        offsets = np.arange(row_count + 1) * column_count
        return sparse.csc_array(
            (self.z.ravel(), self.effect_indices.ravel(), offsets), shape=(self.effect_count, row_count)
        )

    def is_singular(self, theta: np.ndarray) -> bool:
        sds = np.linalg.eigvalsh(self.build_factor(theta) * self.column_scales[:, None])
        return bool((np.abs(sds) < SINGULARITY_TOLERANCE).any())

    def list_covariances(self, theta: np.ndarray, sigma: float) -> list[dict[str, Any]]:
        """Return a record for each variance and covariance that the formula does not fix at zero."""
        factor = sigma * self.build_factor(theta)
        covariance = factor @ factor.T
        group_names = [group.name for group in self.groups for _ in group.terms]
        term_names = [term for group in self.groups for term in group.terms]
        return [
            {
                "grouped_by": group_names[row],
                "term": term_names[column],
                "other_term": term_names[row],
                "covariance": covariance[row, column],
            }
            for row, column in zip(self.theta_rows, self.theta_columns, strict=True)
        ]

    def _add_group(self, name: str, terms: list[str], level_indices: np.ndarray) -> Group:
        level_count, term_count = int(level_indices.max()) + 1, len(terms)
        if level_count < 2:
            raise ValueError(f"the grouping factor {name} has 1 level; random effects need at least 2")
        first_column = self.groups[-1].columns.stop if self.groups else 0
        columns = slice(first_column, first_column + term_count)
        effects = slice(self.effect_count, self.effect_count + level_count * term_count)
        self.groups.append(Group(name, terms, level_count, columns, effects))
        self.effect_indices[:, columns] = (
            effects.start + level_indices[:, None] * term_count + np.arange(term_count)
        )
        self.effect_count = effects.stop
        return self.groups[-1]

    def _build_factor_basis(self) -> np.ndarray:
        """Return the derivative of the factor with respect to each element of theta."""
        column_count = self.z.shape[1]
        basis = np.zeros((self.theta_size, column_count, column_count))
        theta_indices, values = np.arange(self.theta_size), np.where(self.is_sd, 1, 0.5**0.5)
        basis[theta_indices, self.theta_rows, self.theta_columns] = values
        basis[theta_indices, self.theta_columns, self.theta_rows] = values
        return basis / self.column_scales[:, None]


class ModelMatrices:
    """The response `y`, the fixed effects `x` with the factor `r` of x = QR, and the `random` effects.

    As in lme4, a column of `x` that is aliased, being a linear combination of earlier ones, is dropped.
    """

    def __init__(self, formula: Formula, rows: pl.DataFrame) -> None:
        self.y = rows[formula.response].cast(pl.Float64).to_numpy()
        x, names = build_design_matrix(formula.terms, formula.has_intercept, rows)
        if not names:
            raise ValueError(f"the formula {formula} has no fixed effects; it needs at least an intercept")
        if len(names) >= rows.height:
            raise ValueError(f"{rows.height} rows are too few for {len(names)} coefficients")
        included = np.arange(len(names))
        full_r = r = linalg.qr(x, mode="raw", check_finite=False)[1]
        while (is_aliased := np.abs(r.diagonal()) <= RANK_TOLERANCE * np.linalg.norm(r, axis=0)).any():
            included = np.delete(included, is_aliased.argmax())
            r = np.linalg.qr(np.delete(r, is_aliased.argmax(), axis=1), mode="r")
        self.x = x if len(included) == len(names) else x[:, included]
        self.r = r
        self.coefficient_names = [names[index] for index in included]
        self.aliased_names = [name for name in names if name not in self.coefficient_names]
        # Each aliased column as a linear combination of the included ones.
        self.aliases = np.linalg.lstsq(full_r[:, included], np.delete(full_r, included, axis=1))[0]
        self.random = RandomEffects(formula, rows)

    def build_weight_vector(self, weights_by_name: Mapping[str, float]) -> np.ndarray | None:
        """Return a contrast's weight for each column of `x`, or None if the contrast is not estimable."""
        valid_names = (*self.coefficient_names, *self.aliased_names)
        if any(weight and name not in valid_names for name, weight in weights_by_name.items()):
            return None
        weights = np.array([weights_by_name.get(name, 0.0) for name in self.coefficient_names])
        aliased_weights = np.array([weights_by_name.get(name, 0.0) for name in self.aliased_names])
        return weights if np.allclose(weights @ self.aliases, aliased_weights, atol=1e-6) else None


def _index_levels(rows: pl.DataFrame, grouping: Term) -> np.ndarray:
    values = rows[grouping[0]] if len(grouping) == 1 else rows.select(grouping).to_struct()
    return values.rank("dense").to_numpy().astype(np.intp) - 1
