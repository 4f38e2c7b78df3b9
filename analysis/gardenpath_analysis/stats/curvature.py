"""Computes A'A and solves systems in I + A'A, where a row of A involves one level of each grouping factor.

The primary group is the one with the most effects. Its part of A'A is block diagonal and is eliminated first,
so thousands of participants are cheap. The other, secondary groups form one dense matrix.
"""

import numpy as np
from scipy import linalg

from gardenpath_analysis.stats.matrices import RandomEffects


class SparsityPattern:
    """The elements of A'A to which each row of A contributes."""

    def __init__(self, random: RandomEffects) -> None:
        self.level_count = random.groups[0].level_count if random.groups else 0
        self.block_size = len(random.groups[0].terms) if random.groups else 0
        self.primary_size = self.level_count * self.block_size
        self.secondary_size = random.effect_count - self.primary_size
        primary = random.effect_indices[:, : self.block_size]
        secondary = random.effect_indices[:, self.block_size :] - self.primary_size
        # For each pair of a row's effects, its index in the flattened result of `compute_cross_products`.
        self.primary_indices = primary[:, :, None] * self.block_size + np.arange(self.block_size)
        self.coupling_indices = primary[:, :, None] * self.secondary_size + secondary[:, None]
        self.secondary_indices = secondary[:, :, None] * self.secondary_size + secondary[:, None]

    def compute_cross_products(self, a: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the parts of A'A: primary blocks, primary by secondary, and secondary by secondary."""
        primary, secondary = a[:, : self.block_size], a[:, self.block_size :]
        primary_shape = (self.level_count, self.block_size)
        return (
            _sum_products(self.primary_indices, primary, primary, (*primary_shape, self.block_size)),
            _sum_products(self.coupling_indices, primary, secondary, (*primary_shape, self.secondary_size)),
            _sum_products(self.secondary_indices, secondary, secondary, (self.secondary_size,) * 2),
        )


def factorize_blocks(blocks: np.ndarray) -> tuple[np.ndarray, float]:
    """Return the inverse Cholesky factor of I plus each of `blocks`, and their total log determinant."""
    cholesky = np.linalg.cholesky(blocks + np.eye(blocks.shape[1]))
    return np.linalg.inv(cholesky), 2 * np.log(cholesky.diagonal(axis1=1, axis2=2)).sum()


class Curvature:
    """The block Cholesky factorization of I + A'A. `a` holds the nonzero elements of each row of A."""

    def __init__(self, pattern: SparsityPattern, a: np.ndarray) -> None:
        self.pattern = pattern
        blocks, coupling, secondary = pattern.compute_cross_products(a)
        self.whitener, log_determinant = factorize_blocks(blocks)
        self.coupling = self.whitener @ coupling
        self.flat_coupling = self.coupling.reshape(pattern.primary_size, pattern.secondary_size)
        schur_complement = (
            secondary + np.eye(pattern.secondary_size) - self.flat_coupling.T @ self.flat_coupling
        )
        self.secondary_cholesky = np.linalg.cholesky(schur_complement)
        self.log_determinant = log_determinant + 2 * np.log(self.secondary_cholesky.diagonal()).sum()

    def solve_vector(self, vector: np.ndarray) -> np.ndarray:
        primary, secondary = np.split(vector, [self.pattern.primary_size])
        primary = self.whitener @ primary.reshape(self.pattern.level_count, self.pattern.block_size, 1)
        secondary = self._solve_secondary(secondary - primary.ravel() @ self.flat_coupling)
        primary = self.whitener.mT @ (primary - self.coupling @ secondary[:, None])
        return np.concatenate([primary.ravel(), secondary])

    def solve_rows(self, a: np.ndarray) -> np.ndarray:
        """Multiply each row of `a` by the inverse of I + A'A, and select that row's effects."""
        pattern = self.pattern
        secondary_inverse = self._solve_secondary(np.eye(pattern.secondary_size))
        solved_coupling = (self.flat_coupling @ secondary_inverse).reshape(self.coupling.shape)
        whitened_inverse = np.eye(pattern.block_size) + solved_coupling @ self.coupling.mT
        primary_inverse = self.whitener.mT @ whitened_inverse @ self.whitener
        coupling_inverse = -(self.whitener.mT @ solved_coupling).take(pattern.coupling_indices)
        primary, secondary = a[:, : pattern.block_size], a[:, pattern.block_size :]
        return np.hstack(
            [
                _multiply_rows(primary_inverse.take(pattern.primary_indices), primary)
                + _multiply_rows(coupling_inverse, secondary),
                _multiply_rows(secondary_inverse.take(pattern.secondary_indices), secondary)
                + _multiply_rows(coupling_inverse.mT, primary),
            ]
        )

    def _solve_secondary(self, right_side: np.ndarray) -> np.ndarray:
        return linalg.cho_solve((self.secondary_cholesky, True), right_side, check_finite=False)


def _sum_products(
    indices: np.ndarray, first: np.ndarray, second: np.ndarray, shape: tuple[int, ...]
) -> np.ndarray:
    """Add the outer product of each row of `first` and `second` to an array of `shape`, at flat `indices`."""
    products = np.einsum("ni,nj->nij", first, second)
    return np.bincount(indices.ravel(), products.ravel(), int(np.prod(shape))).reshape(shape)


def _multiply_rows(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("nij,nj->ni", matrices, vectors)
