"""Estimates the variance components of a linear mixed model with statsmodels."""

import warnings

import numpy as np
from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

from gardenpath_analysis.stats.matrices import ModelMatrices

# statsmodels represents crossed effects as one dense group, so it slows down sharply beyond these sizes.
MAX_ROW_COUNT = 2_000
MAX_EFFECT_COUNT = 150


def estimate_theta(matrices: ModelMatrices, *, reml: bool) -> np.ndarray | None:
    """Return theta, or None if the model is too large, has correlated effects, or does not converge."""
    random, row_count = matrices.random, matrices.y.size
    if row_count > MAX_ROW_COUNT or not 0 < random.effect_count <= MAX_EFFECT_COUNT or not random.is_sd.all():
        return None
    z = random.build_z_transpose().toarray().T
    components = [z[:, np.unique(random.effect_indices[:, column])] for column in random.theta_rows]
    specification = VCSpec(
        [f"component {index}" for index in range(len(components))],
        [[list(map(str, range(component.shape[1])))] for component in components],
        [[component] for component in components],
    )
    try:
        # Importing statsmodels re-enables its warnings.
        with warnings.catch_warnings(action="ignore"):
            model = MixedLM(matrices.y, matrices.x, np.zeros(row_count), exog_vc=specification)
            fit = model.fit(reml=reml, method=["bfgs", "powell"], gtol=1e-6)
    except np.linalg.LinAlgError, ValueError:
        return None
    return np.sqrt(fit.vcomp / fit.scale) * random.column_scales[random.theta_rows] if fit.converged else None
