"""Fits many ridge-penalized logistic regressions on one feature matrix at once."""

import torch

from gardenpath.models.hardware import FastLinear

# Thousands of rows need tens of iterations. Fewer rows than features need hundreds.
MAX_ITERATIONS = 2000
# A fit has converged when its remaining decrease in loss, in nats per row, is below this.
LOSS_TOLERANCE = 1e-9
# Approximately the mean of p (1 - p) at a probe's optimum. It affects the convergence rate, not the result.
TYPICAL_CURVATURE = 0.18
PRECONDITIONER_ROWS = 4096


def fit_logistic(
    features: torch.Tensor, labels: torch.Tensor, training_masks: torch.Tensor, penalty: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """Minimize mean log loss + penalty / 2 * |weights|^2, like SGDClassifier. Return weights and intercepts.

    `labels` and `training_masks` have one row per regression. Each conjugate gradient iteration makes two
    passes over `features`, for any number of regressions. Preconditioning with the features' covariance
    reduces the number of iterations.
    """
    feature_means = features.mean(0)
    design = torch.nn.functional.pad(features - feature_means, (0, 1), value=1.0)
    ridge = torch.nn.functional.pad(torch.full_like(feature_means, penalty), (0, 1))
    subsample = design[:: max(1, len(design) // PRECONDITIONER_ROWS)]
    hessian = (subsample.T @ subsample).double() * (TYPICAL_CURVATURE / len(subsample)) + ridge.diag()
    preconditioner = torch.cholesky_inverse(torch.linalg.cholesky(hessian)).float()

    apply_design, apply_transpose = FastLinear(design, None), FastLinear(design.T, None)
    row_weights = training_masks / training_masks.sum(1, keepdim=True)
    weights = design.new_zeros(len(labels), design.shape[1])
    logits = torch.zeros_like(row_weights)
    direction, previous_gradient = torch.zeros_like(weights), torch.zeros_like(weights)
    previous_decrement = torch.tensor(torch.inf)
    for _ in range(MAX_ITERATIONS):
        gradient = apply_transpose(row_weights * (logits.sigmoid() - labels)) + ridge * weights
        scaled_gradient = gradient @ preconditioner
        decrement = _dot_rows(gradient, scaled_gradient)
        if decrement.max() < LOSS_TOLERANCE:
            break
        beta = (_dot_rows(gradient - previous_gradient, scaled_gradient) / previous_decrement).clamp(min=0)
        direction = beta * direction - scaled_gradient
        previous_gradient, previous_decrement = gradient, decrement.clamp(min=1e-30)
        logit_direction = apply_design(direction)
        step_size = torch.zeros_like(decrement)
        # A Newton line search, which needs no further pass over the features.
        for _ in range(2):
            p = (logits + step_size * logit_direction).sigmoid()
            slope = _dot_rows(row_weights * (p - labels), logit_direction)
            slope += _dot_rows(ridge * (weights + step_size * direction), direction)
            curvature = _dot_rows(row_weights * p * (1 - p), logit_direction.square())
            curvature += _dot_rows(ridge * direction, direction)
            step_size -= slope / curvature.clamp(min=1e-30)
        weights += step_size * direction
        logits += step_size * logit_direction
    return weights[:, :-1], weights[:, -1] - weights[:, :-1] @ feature_means


def _dot_rows(first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
    return (first * second).sum(1, keepdim=True)
