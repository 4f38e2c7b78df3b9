"""Determines the contrast, effect size and variances that a power analysis simulates."""

from dataclasses import dataclass

from gardenpath.errors import GardenpathError
from gardenpath_analysis.database import Database
from gardenpath_analysis.design.contrasts import Contrast, build_design_contrasts
from gardenpath_analysis.design.design import Design
from gardenpath_analysis.design.observations import Observations, read_observations
from gardenpath_analysis.power.settings import PowerSettings
from gardenpath_analysis.power.variances import (
    VarianceComponents,
    VarianceSummary,
    estimate_variances,
    read_default_variances,
    summarize_variances,
)


@dataclass(frozen=True)
class Assumptions:
    design: Design
    contrast: Contrast
    variances: VarianceComponents
    effect_ms: float
    # Sentences that tell the user where the variances and the effect come from.
    notes: list[str]


def resolve_assumptions(db: Database, settings: PowerSettings) -> Assumptions:
    """Use the study's reading times as a pilot, unless it has none or `settings.variances_from` is set."""
    if not settings.variances_from and (pilot := _read_pilot(db, settings.study, settings)):
        return _derive_from_pilot(db, settings, pilot)
    design = Design.from_study(db, settings.study)
    contrast = _select_contrast(design, settings.study, settings.contrast)
    if settings.effect is None:
        reason = (
            f"the variances come from {settings.variances_from}"
            if settings.variances_from
            else f"{settings.study} has no reading times"
        )
        raise GardenpathError(
            f"--effect is required because {reason}: give the expected effect in ms per word"
        )
    summary = load_external_variances(db, settings)
    note = (
        f"The variances and the mean of {summary.mean_ms:.0f} ms are borrowed from {summary.source}. "
        "Your readers and items may vary more."
    )
    return Assumptions(design, contrast, summary.expand_to_design(design), settings.effect, [note])


def load_external_variances(db: Database, settings: PowerSettings) -> VarianceSummary:
    """Return the variances of the study `settings.variances_from`, or by default the SAP benchmark's."""
    if settings.variances_from is None:
        return read_default_variances(settings.place)
    if (source := _read_pilot(db, settings.variances_from, settings)) is None:
        raise GardenpathError(f"--variances-from: {settings.variances_from} has no trial-level reading times")
    design = Design.from_study(db, source.study, source.cells)
    variances, _ = estimate_variances(db, source, design)
    return summarize_variances(source.study, variances, _select_contrast(design, source.study, None))


def _derive_from_pilot(db: Database, settings: PowerSettings, pilot: Observations) -> Assumptions:
    design = Design.from_study(db, pilot.study, pilot.cells)
    contrast = _select_contrast(design, settings.study, settings.contrast)
    variances, fit = estimate_variances(db, pilot, design)
    notes = [f"The variances are those of {settings.study}'s {pilot.rows['participant'].n_unique()} readers."]
    if settings.effect is not None:
        return Assumptions(design, contrast, variances, settings.effect, notes)
    effect_ms = round(fit.contrasts.filter(term=contrast.name)["estimate"].item() * variances.mean_ms, 1)
    notes.append(
        f"The effect of {effect_ms:g} ms per {pilot.unit} is the pilot's own estimate, from its log times. "
        "That is optimistic, since the pilots that get followed up are those that happen to show a large "
        "effect. Give the smallest effect that would matter with --effect."
    )
    return Assumptions(design, contrast, variances, effect_ms, notes)


def _read_pilot(db: Database, study: str, settings: PowerSettings) -> Observations | None:
    """Return the trial-level reading times that `settings` selects, or None if `study` has none at all."""
    candidates = [
        observations
        for observations in read_observations(db, study)
        if observations.kind == "duration" and observations.grain == "trial"
    ]
    if not candidates:
        return None
    measures = list(dict.fromkeys(candidate.measure for candidate in candidates))
    if not settings.measure and len(measures) > 1:
        raise GardenpathError(f"--measure is required because {study} has several: {', '.join(measures)}")
    if (measure := settings.measure or measures[0]) not in measures:
        raise GardenpathError(
            f"--measure must be one of {study}'s time measures, {', '.join(measures)}; got {measure!r}"
        )
    by_region = {
        candidate.analysis_region: candidate for candidate in candidates if candidate.measure == measure
    }
    if settings.place not in by_region:
        raise GardenpathError(
            f"--place must be one of {', '.join(map(repr, by_region))}; got {settings.place!r}"
        )
    return by_region[settings.place]


def _select_contrast(design: Design, study: str, name: str | None) -> Contrast:
    """Return the contrast `name`, or by default the first, which is the study's main contrast."""
    contrasts = {
        contrast.name: contrast for contrast in build_design_contrasts(design) if not contrast.is_omnibus
    }
    if not contrasts:
        raise GardenpathError(
            f"{study} has fewer than 2 experimental conditions, so it has no contrast to test"
        )
    if name is not None and name not in contrasts:
        raise GardenpathError(f"--contrast must be one of {'; '.join(map(repr, contrasts))}; got {name!r}")
    return contrasts[name or next(iter(contrasts))]
