"""The profiled deviance of a linear mixed model, as in lme4, computed from cross-products alone.

The response is X beta + Z Lambda(theta) u + e, where u and e have the SD sigma. One Cholesky factorization
of the cross-products of [Z Lambda, X, y] gives the optimal beta and sigma for a theta. The primary group,
which has the most effects, is eliminated first, level by level. The secondary groups, X and y are the dense
columns.
"""

from functools import cached_property

import numpy as np
from scipy.linalg import blas, lapack

from gardenpath_analysis.stats.curvature import SparsityPattern, factorize_blocks
from gardenpath_analysis.stats.matrices import ModelMatrices


class CrossProducts:
    """The sufficient statistics of a fit. After construction, only `set_response` reads the rows."""

    def __init__(self, matrices: ModelMatrices, reml: bool) -> None:
        self.random = matrices.random
        pattern = SparsityPattern(self.random)
        self.primary_size, self.secondary_size = pattern.primary_size, pattern.secondary_size
        self.block_size = pattern.block_size
        self.blocks, coupling, secondary = pattern.compute_cross_products(self.random.z)
        del pattern  # Frees its index arrays, which are larger than Z.
        row_count, coefficient_count = matrices.x.shape
        self.df = row_count - coefficient_count if reml else row_count
        # With X replaced by Q and y by its residuals, large means cost the cross-products no precision.
        self.r_inverse = np.linalg.inv(matrices.r)
        self.q = matrices.x @ self.r_inverse
        self.deviance_constant = self.df * (1 + np.log(2 * np.pi / self.df))
        if reml:
            self.deviance_constant += 2 * np.log(np.abs(matrices.r.diagonal())).sum()
        self.z_transpose = self.random.build_z_transpose()
        # The last dense column is the response's, which `set_response` fills.
        z_fixed = self.z_transpose @ np.c_[self.q, np.zeros(row_count)]
        primary_fixed, secondary_fixed = np.split(z_fixed, [self.primary_size])
        primary_fixed = primary_fixed.reshape(*coupling.shape[:2], coefficient_count + 1)
        self.coupling = np.dstack([coupling, primary_fixed])
        self.dense = np.block(
            [[secondary, secondary_fixed], [secondary_fixed.T, np.eye(coefficient_count + 1)]]
        )
        self.penalty = np.arange(len(self.dense)) < self.secondary_size
        # The weight in the deviance of the logarithm of each diagonal element of the dense Cholesky factor.
        self.log_weights = np.r_[
            np.ones(self.secondary_size), np.full(coefficient_count, float(reml)), self.df
        ]
        # For each secondary group, its columns of z and its dense columns.
        self.secondary_slices = [
            (
                group.columns,
                slice(group.effects.start - self.primary_size, group.effects.stop - self.primary_size),
            )
            for group in self.random.groups[1:]
        ]

    def set_response(self, y: np.ndarray) -> None:
        self.least_squares = y @ self.q
        residuals = y - self.q @ self.least_squares
        self.z_residuals = self.z_transpose @ residuals
        primary, secondary = self.z_residuals[: self.primary_size], self.z_residuals[self.primary_size :]
        self.coupling[:, :, -1] = primary.reshape(self.coupling.shape[:2])
        self.dense[: self.secondary_size, -1] = self.dense[-1, : self.secondary_size] = secondary
        self.dense[-1, -1] = residuals @ residuals
        if self.dense[-1, -1] <= 1e-24 * (y @ y):
            raise ArithmeticError("residual variance is zero: the fixed effects fit the response exactly")


class Profile:
    """The model at one theta.

    A reduced cross-product is a'V^-1 b, where V is the rows' covariance, divided by sigma squared, that is
    due to the residuals and the primary group.
    """

    def __init__(self, products: CrossProducts, theta: np.ndarray) -> None:
        self.products, self.theta = products, theta
        self.factor = products.random.build_factor(theta)
        primary_factor = self.factor[: products.block_size, : products.block_size]
        whitener, log_determinant = factorize_blocks(primary_factor.T @ products.blocks @ primary_factor)
        self.whitened_factor = whitener @ primary_factor.T
        coupling = self.whitened_factor @ products.coupling
        coupling = coupling.reshape(products.primary_size, len(products.dense))
        self.reduced_dense = products.dense - coupling.T @ coupling
        system = self._multiply_by_factor(self._multiply_by_factor(self.reduced_dense.copy()).T.copy())
        system.flat[:: len(system) + 1] += products.penalty
        self.cholesky, error_code = lapack.dpotrf(system.T, lower=True, overwrite_a=True)
        log_sum = np.inf if error_code else np.log(self.cholesky.diagonal()) @ products.log_weights
        self.deviance = float(log_determinant + 2 * log_sum + products.deviance_constant)

    @property
    def sigma(self) -> float:
        return self.cholesky[-1, -1] / np.sqrt(self.products.df)

    def compute_coefficients(self) -> tuple[np.ndarray, np.ndarray]:
        """Return beta, and a matrix whose product with its transpose is the covariance of beta."""
        products = self.products
        fixed = slice(products.secondary_size, -1)
        inverse = lapack.dtrtri(self.cholesky[fixed, fixed], lower=True)[0].T
        beta = products.r_inverse @ (products.least_squares + inverse @ self.cholesky[-1, fixed])
        return beta, self.sigma * products.r_inverse @ inverse

    @cached_property
    def gradient(self) -> np.ndarray:
        return 2 * self.products.random.compute_theta_gradient(self._covariance_gradient @ self.factor)

    def compute_average_information(self) -> np.ndarray:
        """Return a cheap approximation to the Hessian: the average information (Gilmour et al., 1995)."""
        products = self.products
        primary_size, secondary_size = products.primary_size, products.secondary_size
        derivatives = self._apply_covariance_derivatives(self._whitened_products[:, -1:])[:, :, 0]
        primary, secondary = derivatives[:primary_size], derivatives[primary_size:]
        primary_by_level = primary.reshape(*products.blocks.shape[:2], self.theta.size)
        reduced_primary = (self._reduction.mT @ primary_by_level).reshape(primary.shape)
        coupling = products.coupling.reshape(primary_size, len(products.dense))[:, :secondary_size]
        cross_term = reduced_primary.T @ coupling @ secondary
        explained = self._whitened_products.T @ derivatives
        primary_term = reduced_primary.T @ (products.blocks @ primary_by_level).reshape(primary.shape)
        secondary_term = secondary.T @ self.reduced_dense[:secondary_size, :secondary_size] @ secondary
        information = primary_term + cross_term + cross_term.T
        information += secondary_term - explained.T @ explained
        basis = products.random.factor_basis
        second_order_term = np.tensordot(basis, self._covariance_gradient @ basis, ((1, 2), (1, 2)))
        return products.df * information + 2 * second_order_term

    def compute_covariance_derivatives(self) -> np.ndarray:
        """Differentiate the covariance of beta with respect to each theta.

        The result is in the coordinates that the root from `compute_coefficients` maps to beta.
        """
        fixed_and_response = self._whitened_products[:, self.products.secondary_size :]
        by_theta = self._apply_covariance_derivatives(fixed_and_response).swapaxes(0, 1)
        derivatives = fixed_and_response.T @ by_theta
        identity = np.eye(fixed_and_response.shape[1] - 1)
        return derivatives[:, :-1, :-1] - derivatives[:, -1:, -1:] * identity

    @cached_property
    def _reduction(self) -> np.ndarray:
        """For each primary level, the matrix that maps its cross-products to reduced ones."""
        blocks = self.products.blocks
        return np.eye(self.products.block_size) - blocks @ self.whitened_factor.mT @ self.whitened_factor

    @cached_property
    def _whitened_products(self) -> np.ndarray:
        """The reduced cross-products of Z with the dense columns, each orthogonalized to the earlier ones."""
        products = self.products
        reduced = np.empty((products.random.effect_count, len(products.dense)))
        primary_rows = reduced[: products.primary_size].reshape(products.coupling.shape)
        np.matmul(self._reduction, products.coupling, out=primary_rows)
        reduced[products.primary_size :] = self.reduced_dense[: products.secondary_size]
        right_side = self._multiply_by_factor(reduced).T
        return blas.dtrsm(1, self.cholesky, right_side, lower=True, overwrite_b=True).T

    @cached_property
    def _covariance_gradient(self) -> np.ndarray:
        """The gradient of the deviance with respect to the elements of the random effects' covariance."""
        products, gradient = self.products, np.zeros_like(self.factor)
        primary = slice(products.block_size)
        gradient[primary, primary] = (self._reduction @ products.blocks).sum(axis=0)
        for columns, dense_columns in products.secondary_slices:
            term_count = columns.stop - columns.start
            level_count = (dense_columns.stop - dense_columns.start) // term_count
            by_level = self.reduced_dense[dense_columns, dense_columns].reshape((level_count, term_count) * 2)
            gradient[columns, columns] = by_level.trace(axis1=0, axis2=2)
        for group in products.random.groups:
            by_level = self._whitened_products[group.effects].reshape(group.level_count, len(group.terms), -1)
            weighted_products = (by_level * products.log_weights) @ by_level.mT
            gradient[group.columns, group.columns] -= weighted_products.sum(axis=0)
        return gradient

    def _apply_covariance_derivatives(self, vectors: np.ndarray) -> np.ndarray:
        """Multiply the columns of `vectors` by each derivative of the random effects' covariance.

        The result has the shape (effects, theta, vectors).
        """
        random = self.products.random
        derivatives = random.factor_basis @ self.factor.T
        derivatives = (derivatives + derivatives.mT).swapaxes(0, 1)
        result = np.empty((random.effect_count, self.theta.size, vectors.shape[1]))
        for group in random.groups:
            term_count = len(group.terms)
            by_level = vectors[group.effects].reshape(group.level_count, term_count, -1)
            product = derivatives[group.columns, :, group.columns].reshape(-1, term_count) @ by_level
            result[group.effects] = product.reshape(-1, *result.shape[1:])
        return result

    def _multiply_by_factor(self, matrix: np.ndarray) -> np.ndarray:
        """Multiply the secondary groups' columns of `matrix` by Lambda, in place."""
        for columns, dense_columns in self.products.secondary_slices:
            term_count, factor = columns.stop - columns.start, self.factor[columns, columns]
            if term_count == 1:
                matrix[:, dense_columns] *= factor
            else:
                by_level = matrix[:, dense_columns].reshape(-1, term_count)
                matrix[:, dense_columns] = (by_level @ factor).reshape(len(matrix), -1)
        return matrix
