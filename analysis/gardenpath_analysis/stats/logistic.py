"""Fits a logistic mixed model, with or without linear constraints on its coefficients."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from gardenpath_analysis.stats.laplace import LaplaceDeviance
from gardenpath_analysis.stats.matrices import ModelMatrices

# Initial estimates of a random effect's SD and of the standard error of that SD, in log odds.
INITIAL_SD = 0.4
INITIAL_SD_ERROR = 0.1
# Bounds on the deviance's gradient per standard error: to stop the search, and to count as converged.
GRADIENT_TOLERANCE = 1e-4
CONVERGENCE_TOLERANCE = 1e-2
MAX_ITERATIONS = 200
# Beyond these bounds, a coefficient or a random effect separates the responses, and no estimate is finite.
MAX_LOG_ODDS = 20
MAX_RANDOM_SD = 10
MAX_STD_ERROR_RATIO = 30
SEPARATION_MESSAGE = (
    "no finite estimate exists: the response hardly varies within some condition or within items"
)


@dataclass(frozen=True)
class LogisticResult:
    matrices: ModelMatrices
    objective: LaplaceDeviance
    theta: np.ndarray
    beta: np.ndarray
    covariance: np.ndarray
    deviance: float
    converged: bool


def fit_logistic_model(matrices: ModelMatrices) -> LogisticResult:
    objective = LaplaceDeviance(matrices)
    theta_size = matrices.random.theta_size
    # The covariance of beta if every probability is 0.5.
    null_covariance = np.linalg.inv(matrices.x.T @ matrices.x / 4)
    start = np.concatenate([INITIAL_SD * matrices.random.is_sd, np.zeros(len(null_covariance))])
    basis = linalg.block_diag(
        INITIAL_SD_ERROR * np.eye(theta_size), linalg.cholesky(null_covariance, lower=True)
    )
    optimum, deviance, is_converged = _minimize_deviance(objective, start, basis, GRADIENT_TOLERANCE)
    theta, beta = np.split(optimum, [theta_size])

    # As in lme4, standard errors come from the Hessian in all parameters, so they allow for uncertain SDs.
    gradient = objective(optimum)[1]
    hessian = np.array([objective(optimum + 1e-3 * step)[1] - gradient for step in basis.T]) @ basis / 1e-3
    joint_covariance = 4 * basis @ linalg.pinvh(hessian + hessian.T, atol=1e-12) @ basis.T
    covariance = joint_covariance[theta_size:, theta_size:]
    variance_ratios = covariance.diagonal() / null_covariance.diagonal()
    if not np.all((variance_ratios > 0) & (variance_ratios < MAX_STD_ERROR_RATIO**2)):
        raise ArithmeticError(SEPARATION_MESSAGE)
    return LogisticResult(matrices, objective, theta, beta, covariance, deviance, is_converged)


def compute_constrained_deviance(result: LogisticResult, weights: np.ndarray) -> float | None:
    """Return the minimum deviance subject to `weights @ beta = 0`, or None if the search fails."""
    cross_covariance = result.covariance @ weights.T
    beta = result.beta - cross_covariance @ np.linalg.solve(weights @ cross_covariance, weights @ result.beta)
    # An SD of zero is a stationary point, but the constrained term's random slope may need to increase.
    is_near_zero = result.matrices.random.is_sd & (np.abs(result.theta) < INITIAL_SD_ERROR)
    theta = np.where(is_near_zero, INITIAL_SD_ERROR, result.theta)
    cholesky = linalg.cholesky(result.covariance, lower=True)
    basis = linalg.block_diag(
        INITIAL_SD_ERROR * np.eye(theta.size), cholesky @ linalg.null_space(weights @ cholesky)
    )
    try:
        _, deviance, is_converged = _minimize_deviance(
            result.objective, np.concatenate([theta, beta]), basis, CONVERGENCE_TOLERANCE
        )
    except ArithmeticError:
        return None
    return deviance if is_converged else None


def _minimize_deviance(
    objective: LaplaceDeviance, start: np.ndarray, basis: np.ndarray, gradient_tolerance: float
) -> tuple[np.ndarray, float, bool]:
    """Search from `start` along the columns of `basis`. Return the optimum, deviance and convergence.

    The deviance does not depend on the sign of an SD, so the search needs no bounds.
    """

    def evaluate_objective(coordinates: np.ndarray) -> tuple[float, np.ndarray]:
        deviance, gradient = objective(start + basis @ coordinates)
        return deviance, gradient @ basis

    def check_separation(coordinates: np.ndarray) -> None:
        theta, beta = np.split(start + basis @ coordinates, [objective.random.theta_size])
        random_variance = np.square(objective.compute_loadings(theta)).sum() / objective.y.size
        if random_variance > MAX_RANDOM_SD**2 or np.abs(objective.x @ beta).max() > MAX_LOG_ODDS:
            raise ArithmeticError(SEPARATION_MESSAGE)

    if basis.size == 0:
        return start, objective(start)[0], True
    solution = optimize.minimize(
        evaluate_objective,
        np.zeros(basis.shape[1]),
        jac=True,
        method="BFGS",
        callback=check_separation,
        options={"gtol": gradient_tolerance, "maxiter": MAX_ITERATIONS},
    )
    is_converged = bool(np.abs(solution.jac).max() <= CONVERGENCE_TOLERANCE)
    return start + basis @ solution.x, solution.fun, is_converged
