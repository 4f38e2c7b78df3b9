"""The public function for power analysis."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gardenpath import layout
from gardenpath.params import validate_settings
from gardenpath_analysis.power.runner import run_power_analysis
from gardenpath_analysis.power.settings import PowerSettings


def power(
    study: str,
    participants: int | Sequence[int] = (24, 48, 96),
    *,
    effect: float | None = None,
    items: int | None = None,
    contrast: str | None = None,
    place: str = "span",
    measure: str | None = None,
    variances_from: str | None = None,
    simulations: int = 1000,
    seed: int = 0,
    repo: str | Path | None = None,
) -> pl.DataFrame:
    """Estimate by simulation the power to detect an effect on reading times, at each sample size.

    Each simulated experiment is a Latin square, tested at p < .05 in the default mixed model of log reading
    times. The variances are those of the study's own reading times if it has any, and otherwise those of the
    SAP benchmark. The assumptions are printed to stderr, and the power curve is written to
    `results/power-<study>.svg`. It needs no build, and runs no language model.

    Args:
        study: The name of the study's directory in `data/`.
        participants: The sample size, or up to 20 sample sizes, each from 4 to 10,000.
        effect: The true effect, in ms per word or region. By default, the estimate from the study's own
            reading times, which is optimistic. Required if the variances come from another study.
        items: The number of experimental items, from 4 to 500. By default, the study's. Participants times
            items may be at most 500,000.
        contrast: The contrast to test, by its name in `reading_contrasts`. By default, the main effect of
            the study's contrast.
        place: The analysis region: "span" for the effect span, or a position such as "position 0", which is
            the critical word.
        measure: The reading-time measure. Required if the study that supplies the variances has several.
        variances_from: Another study in `data/`, whose reading times supply the variances.
        simulations: The number of simulated experiments for each sample size, from 10 to 20,000.
        seed: The random seed. The result does not depend on the number of CPU cores.
        repo: The analysis repo. By default, the one that contains the working directory.

    Returns:
        A row for each sample size, in ascending order, with the columns `participants`, `items`, `effect_ms`,
        `power`, `ci_low` and `ci_high`. The last two bound the 95% confidence interval of `power`.

    Raises:
        GardenpathError: If an argument is out of range or names something that the study lacks, if a
            required argument is missing, or if the model cannot be fitted at a sample size.

    Example:
        curve = gardenpath.power("mine", [24, 48, 96], effect=30)
        curve.filter(curve["power"] >= 0.8)["participants"].min()
    """
    arguments = {
        "study": study,
        "participants": [participants] if isinstance(participants, int) else sorted(set(participants)),
        "effect": effect,
        "items": items,
        "contrast": contrast,
        "place": place,
        "measure": measure,
        "variances_from": variances_from,
        "simulations": simulations,
        "seed": seed,
    }
    return run_power_analysis(validate_settings(PowerSettings, arguments, "power"), layout.find_repo(repo))
