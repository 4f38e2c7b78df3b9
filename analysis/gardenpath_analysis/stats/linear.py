"""Fits a linear mixed model. A design is set up once, and can then be fitted to many responses."""

from dataclasses import dataclass

import numpy as np

from gardenpath_analysis.stats.matrices import ModelMatrices
from gardenpath_analysis.stats.profiled import CrossProducts, Profile

# The search stops when the predicted decrease in deviance is below this, which puts theta within 0.0001
# standard errors of the optimum.
DEVIANCE_TOLERANCE = 1e-8
# A search that stalls has converged if the predicted decrease is below this.
CONVERGENCE_TOLERANCE = 1e-4
MAX_QUASI_NEWTON_STEPS = 200
MAX_NEWTON_STEPS = 25
MAX_STEP_HALVINGS = 25
# A direction with less curvature is flat, as when correlated effects have zero variance.
MIN_CURVATURE = 1e-4
MAX_THETA = 1e5


@dataclass(frozen=True)
class LinearResult:
    """A fitted linear model. `theta` is in units of the residual SD `sigma`: see `RandomEffects`."""

    matrices: ModelMatrices
    theta: np.ndarray
    sigma: float
    beta: np.ndarray
    deviance: float
    converged: bool
    # Its product with its transpose is the covariance of beta.
    covariance_root: np.ndarray
    # The derivative of that covariance per standard error of theta, along each principal axis of theta.
    covariance_derivatives: np.ndarray
    residual_df: int

    @property
    def covariance(self) -> np.ndarray:
        return self.covariance_root @ self.covariance_root.T

    def compute_satterthwaite_df(self, weights: np.ndarray) -> float:
        """Return the degrees of freedom of `weights @ beta`."""
        direction = weights @ self.covariance_root
        gradient = self.covariance_derivatives @ direction @ direction / (direction @ direction)
        return max(1.0, 2 / (gradient @ gradient + 2 / self.residual_df))


class LinearModel:
    def __init__(self, matrices: ModelMatrices, *, reml: bool = True) -> None:
        random, row_count = matrices.random, matrices.y.size
        for group in random.groups:
            if (effect_count := group.level_count * len(group.terms)) >= row_count:
                raise ValueError(
                    f"{group.name} has {effect_count} random effects, "
                    f"which must be fewer than the {row_count} rows"
                )
        self.matrices, self.products = matrices, CrossProducts(matrices, reml)
        self.z_sums_of_squares = np.bincount(random.effect_indices.ravel(), np.square(random.z).ravel())

    def fit(self, y: np.ndarray | None = None) -> LinearResult:
        """Fit the model to the response `y`, which by default is that of the model's matrices."""
        self.products.set_response(self.matrices.y if y is None else y)
        profile = self._run_quasi_newton(Profile(self.products, self._estimate_initial_theta()))
        return self._build_result(*self._refine_with_hessian(profile))

    def fit_at_theta(self, theta: np.ndarray) -> LinearResult:
        """Fit beta and sigma at a `theta` that another engine estimated."""
        self.products.set_response(self.matrices.y)
        profile = Profile(self.products, theta)
        return self._build_result(profile, self._compute_hessian(profile), is_converged=True)

    def _estimate_initial_theta(self) -> np.ndarray:
        """Estimate each SD from the proportion of residual variance that its term explains beyond chance."""
        random, row_count = self.matrices.random, self.matrices.y.size
        explained = np.square(self.products.z_residuals) / np.maximum(self.z_sums_of_squares, 1e-300)
        explained /= self.products.dense[-1, -1]
        proportions, chance_proportions = np.zeros((2, random.z.shape[1]))
        for group in random.groups:
            proportions[group.columns] = explained[group.effects].reshape(group.level_count, -1).sum(axis=0)
            chance_proportions[group.columns] = group.level_count / row_count
        residual_proportion = max((1 - proportions.sum()) / max(1 - chance_proportions.sum(), 0.1), 0.1)
        variances = np.maximum(
            proportions / residual_proportion - chance_proportions, chance_proportions / 10
        )
        return random.is_sd * np.sqrt(variances)[random.theta_rows]

    def _run_quasi_newton(self, profile: Profile) -> Profile:
        """Run Newton's method on the average information, with a symmetric rank-one (SR1) correction."""
        correction = np.zeros((profile.theta.size,) * 2)
        information = profile.compute_average_information()
        for _ in range(MAX_QUASI_NEWTON_STEPS):
            next_profile, predicted_decrease = self._take_step(profile, information + correction)
            if next_profile is None:
                break
            step, information = next_profile.theta - profile.theta, next_profile.compute_average_information()
            secant_error = next_profile.gradient - profile.gradient - (information + correction) @ step
            is_stable = abs(secant_error @ step) > 0.01 * np.linalg.norm(secant_error) * np.linalg.norm(step)
            if predicted_decrease < 0.1 and is_stable:
                correction += np.outer(secant_error, secant_error) / (secant_error @ step)
            profile = next_profile
        return profile

    def _refine_with_hessian(self, profile: Profile) -> tuple[Profile, np.ndarray, bool]:
        """Run Newton's method on the Hessian, which the tests need in any case. It rarely takes a step.

        Return the final profile, its Hessian, and whether the search converged.
        """
        for _ in range(MAX_NEWTON_STEPS):
            hessian = self._compute_hessian(profile)
            next_profile, predicted_decrease = self._take_step(profile, hessian, 10 * DEVIANCE_TOLERANCE)
            if next_profile is None:
                return profile, hessian, predicted_decrease < CONVERGENCE_TOLERANCE
            profile = next_profile
        return profile, self._compute_hessian(profile), False

    def _take_step(
        self, profile: Profile, hessian: np.ndarray, tolerance: float = DEVIANCE_TOLERANCE
    ) -> tuple[Profile | None, float]:
        """Return a profile with a lower deviance, or None, and the decrease that `hessian` predicts.

        The deviance does not depend on the sign of an SD, so the search needs no bounds.
        """
        curvatures, directions = np.linalg.eigh(hessian)
        gradient = profile.gradient @ directions
        max_theta = max(1.0, np.abs(profile.theta).max(initial=0))
        if max_theta > MAX_THETA:
            raise ArithmeticError(
                f"residual variance is near zero: max theta {max_theta:.1e} exceeds {MAX_THETA:.0e}"
            )
        lengths = np.abs(gradient) / np.maximum(np.abs(curvatures), MIN_CURVATURE / max_theta**2)
        # The gradient at an SD of zero vanishes even at a maximum, so negative curvature always gets a step.
        lengths = np.minimum(np.maximum(lengths, 0.02 * (curvatures < -100 * MIN_CURVATURE)), max_theta)
        predicted_decrease = lengths @ (np.abs(gradient) - curvatures * lengths / 2)
        step = directions @ np.copysign(lengths, gradient)
        for halving_count in range(MAX_STEP_HALVINGS):
            if predicted_decrease / 2**halving_count < tolerance:
                break
            candidate = Profile(self.products, profile.theta - step / 2**halving_count)
            if candidate.deviance < profile.deviance:
                return candidate, predicted_decrease
        return None, predicted_decrease

    def _compute_hessian(self, profile: Profile) -> np.ndarray:
        """Differentiate the gradient by forward differences."""
        step_sizes = 1e-6 * np.maximum(np.abs(profile.theta), 0.1)
        gradients = [Profile(self.products, profile.theta + step).gradient for step in np.diag(step_sizes)]
        hessian = (np.reshape(gradients, (step_sizes.size,) * 2) - profile.gradient) / step_sizes[:, None]
        return (hessian + hessian.T) / 2

    def _build_result(self, profile: Profile, hessian: np.ndarray, is_converged: bool) -> LinearResult:
        scale = np.maximum(np.abs(profile.theta), 1)
        curvatures, directions = np.linalg.eigh(hessian * np.outer(scale, scale))
        is_curved = curvatures > 100 * MIN_CURVATURE
        theta_errors = scale[:, None] * directions[:, is_curved] * np.sqrt(2 / curvatures[is_curved])
        derivatives = np.tensordot(theta_errors, profile.compute_covariance_derivatives(), (0, 0))
        beta, covariance_root = profile.compute_coefficients()
        return LinearResult(
            matrices=self.matrices,
            theta=profile.theta,
            sigma=profile.sigma,
            beta=beta,
            deviance=profile.deviance,
            converged=is_converged,
            covariance_root=covariance_root,
            covariance_derivatives=derivatives,
            residual_df=self.products.df,
        )
