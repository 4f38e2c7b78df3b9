"""The Laplace deviance of a logistic mixed model, as lme4 defines it, and its gradient.

The log odds are X beta + Z Lambda(theta) u, where u is standard normal.
"""

import numpy as np
from scipy.special import expit

from gardenpath_analysis.stats.curvature import Curvature, SparsityPattern
from gardenpath_analysis.stats.matrices import ModelMatrices

MAX_MODE_ITERATIONS = 200
MODE_TOLERANCE = 1e-7


class LaplaceDeviance:
    """The objective function. Each call starts its search for u from the mode of the previous call."""

    def __init__(self, matrices: ModelMatrices) -> None:
        self.y, self.x, self.random = matrices.y, matrices.x, matrices.random
        self.pattern = SparsityPattern(self.random)
        self.u = np.zeros(self.random.effect_count)

    def compute_loadings(self, theta: np.ndarray) -> np.ndarray:
        """Return the nonzero elements of each row of Z Lambda."""
        return self.random.z @ self.random.build_factor(theta)

    def __call__(self, parameters: np.ndarray) -> tuple[float, np.ndarray]:
        """Return the deviance and its gradient at `parameters`, which are theta followed by beta."""
        theta, beta = np.split(parameters, [self.random.theta_size])
        loadings, effect_indices = self.compute_loadings(theta), self.random.effect_indices
        log_odds, curvature = self._find_mode(loadings, self.x @ beta)
        probabilities = expit(log_odds)
        weights, residuals = probabilities * (1 - probabilities), self.y - probabilities
        # The log determinant depends on the weights, which depend on the parameters and on the mode.
        solved_loadings = curvature.solve_rows(loadings)
        weight_gradient = np.vecdot(loadings, solved_loadings) * weights * (1 - 2 * probabilities)
        mode_gradient = curvature.solve_vector(self._sum_by_effect(loadings, weight_gradient))[effect_indices]
        log_odds_gradient = weight_gradient - 2 * residuals - weights * np.vecdot(loadings, mode_gradient)
        loading_gradient = (
            log_odds_gradient[:, None] * self.u[effect_indices]
            + residuals[:, None] * mode_gradient
            + 2 * weights[:, None] * solved_loadings
        )
        theta_gradient = self.random.compute_theta_gradient(self.random.z.T @ loading_gradient)
        deviance = self._compute_penalized_deviance(log_odds, self.u) + curvature.log_determinant
        return deviance, np.concatenate([theta_gradient, log_odds_gradient @ self.x])

    def _sum_by_effect(self, loadings: np.ndarray, values: np.ndarray) -> np.ndarray:
        """Return (Z Lambda)' `values`."""
        products = loadings * values[:, None]
        return np.bincount(self.random.effect_indices.ravel(), products.ravel(), self.u.size)

    def _compute_penalized_deviance(self, log_odds: np.ndarray, u: np.ndarray) -> float:
        return 2 * (np.logaddexp(0, log_odds).sum() - self.y @ log_odds) + u @ u

    def _find_mode(self, loadings: np.ndarray, fixed_log_odds: np.ndarray) -> tuple[np.ndarray, Curvature]:
        """Update u by Newton's method with step halving. Return the log odds and curvature at the mode."""
        effect_indices = self.random.effect_indices
        for _ in range(MAX_MODE_ITERATIONS):
            log_odds = fixed_log_odds + np.vecdot(loadings, self.u[effect_indices])
            probabilities = expit(log_odds)
            weights = probabilities * (1 - probabilities)
            curvature = Curvature(self.pattern, loadings * np.sqrt(weights)[:, None])
            step = curvature.solve_vector(self._sum_by_effect(loadings, self.y - probabilities) - self.u)
            if np.abs(step).max(initial=0) < MODE_TOLERANCE:
                return log_odds, curvature
            max_deviance = self._compute_penalized_deviance(log_odds, self.u) + 1e-8
            log_odds_step = np.vecdot(loadings, step[effect_indices])
            while self._compute_penalized_deviance(log_odds + log_odds_step, self.u + step) > max_deviance:
                step, log_odds_step = step / 2, log_odds_step / 2
            self.u = self.u + step
        raise ArithmeticError(
            f"the mode of the random effects did not converge in {MAX_MODE_ITERATIONS} iterations"
        )
