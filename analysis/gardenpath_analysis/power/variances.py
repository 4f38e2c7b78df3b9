"""The variance of log reading times between participants, between items and between trials."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import yaml
from pydantic import BaseModel

from gardenpath.errors import GardenpathError
from gardenpath_analysis.database import Database
from gardenpath_analysis.design.contrasts import Contrast
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.design.formulas import PlannedModel
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.design.requests import GROUPING_FACTORS, build_design_request
from gardenpath_analysis.design.variables import Variables
from gardenpath_analysis.stats.coding import expand_formula
from gardenpath_analysis.stats.matrices import RandomEffects
from gardenpath_analysis.stats.mixed_model import MixedModelFit, fit_model
from gardenpath_analysis.stats.parallel_fitting import FitRequest

# The model in which the findings test an effect on durations.
DEFAULT_MODEL = PlannedModel("default", None, "log_rt", True, True, False, True)


@dataclass(frozen=True)
class VarianceComponents:
    """The variances of log reading times in one design."""

    mean_ms: float
    residual_variance: float
    # For participants and for items, the covariance of the random effects across the design's cells.
    cell_covariances: dict[str, np.ndarray]


class RandomEffectSds(BaseModel):
    """The standard deviations, in log ms, of a participant's or an item's mean and of their effect."""

    mean: float
    effect: float


class VarianceSummary(BaseModel):
    """A study's standard deviations, in a form that does not depend on its design."""

    source: str
    mean_ms: float
    residual: float
    participant: RandomEffectSds
    item: RandomEffectSds

    def expand_to_design(self, design: Design) -> VarianceComponents:
        """Give the SD `effect` to each difference between two levels, or between two such differences."""
        cell_count = len(design.cells)
        unit_covariance = np.zeros((cell_count, cell_count))
        for levels in design.levels.values():
            unit_covariance += np.equal.outer(levels, levels) / 2
        if len(design.levels) != 1:
            unit_covariance += np.eye(cell_count) / (4 if design.levels else 2)
        centering = np.eye(cell_count) - 1 / cell_count
        cell_covariances = {
            group: sds.mean**2 + sds.effect**2 * centering @ unit_covariance @ centering
            for group, sds in (("participant", self.participant), ("item", self.item))
        }
        return VarianceComponents(self.mean_ms, self.residual**2, cell_covariances)


def summarize_variances(source: str, variances: VarianceComponents, contrast: Contrast) -> VarianceSummary:
    """Reduce `variances` to the SDs of the mean and of `contrast`. `source` names their study."""
    sds = {
        group: RandomEffectSds(
            mean=covariance.mean() ** 0.5,
            effect=max(0, contrast.weights @ covariance @ contrast.weights) ** 0.5,
        )
        for group, covariance in variances.cell_covariances.items()
    }
    return VarianceSummary(
        source=source, mean_ms=variances.mean_ms, residual=variances.residual_variance**0.5, **sds
    )


def read_default_variances(analysis_region: str) -> VarianceSummary:
    """Return the SAP benchmark's variances in `analysis_region`."""
    defaults = yaml.safe_load(Path(__file__).with_name("sap_variances.yaml").read_bytes())
    if analysis_region not in defaults["regions"]:
        raise GardenpathError(
            f"--place must be one of {', '.join(map(repr, defaults['regions']))}; got {analysis_region!r}"
        )
    return VarianceSummary(source=defaults["source"], **defaults["regions"][analysis_region])


def build_default_request(db: Database, observations: Observations, design: Design) -> FitRequest:
    request, _ = build_design_request(observations, DEFAULT_MODEL, design, Variables(db, observations.study))
    return request


def estimate_variances(
    db: Database, observations: Observations, design: Design
) -> tuple[VarianceComponents, MixedModelFit]:
    """Fit the default model to `observations`, and return its variance components with the fit."""
    request = build_default_request(db, observations, design)
    fit = fit_model(request.rows, request.formula, contrasts=request.contrasts, codes=request.codes)
    if fit.simplified_formula is None or not fit.converged:
        reason = fit.failure or "the fit did not converge"
        raise GardenpathError(
            f"cannot estimate variances from {observations.study}'s reading times: {reason}"
        )
    random = RandomEffects(expand_formula(fit.simplified_formula, request.codes or {}), request.rows)
    if missing_groups := set(GROUPING_FACTORS) - {group.name for group in random.groups}:
        raise GardenpathError(
            f"{observations.study} has too few readings to estimate the variance by {min(missing_groups)}"
        )
    _, first_row_by_cell = np.unique(request.rows["_number"].to_numpy(), return_index=True)
    estimates = {(group, *sorted(terms)): value for group, *terms, value in fit.variances.drop_nulls().rows()}
    cell_covariances = {}
    for group in random.groups:
        elements = [
            estimates.get((group.name, *sorted(terms)), 0.0) for terms in product(group.terms, repeat=2)
        ]
        cell_codes = random.z[first_row_by_cell, group.columns]
        cell_covariances[group.name] = (
            cell_codes @ np.reshape(elements, (len(group.terms), -1)) @ cell_codes.T
        )
    residual_variance = fit.variances.filter(grouped_by="residual")["covariance"].item()
    mean_ms = float(observations.rows["_value"].to_numpy().mean())
    return VarianceComponents(mean_ms, residual_variance, cell_covariances), fit
