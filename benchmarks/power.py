"""Compares `gardenpath power` with a loop over lme4, on a synthetic pilot: `python -m benchmarks.power`.

Each implementation fits the pilot, then simulates and tests 48 participants and 24 items, on one core.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.mixed_models import simulate_readings
from benchmarks.timing import print_table

SIMULATION_COUNT = int(os.environ.get("SIMULATIONS", "1000"))
EFFECT_MS = 30
DESIGNS = {"two conditions": ["a"], "2 x 2": ["a", "b"]}
R_SCRIPT = """
    suppressMessages(library(lmerTest))
    arguments <- commandArgs(TRUE)
    template <- "y ~ %1$s + (1 + %1$s || participant) + (1 + %1$s || item)"
    formula <- as.formula(sprintf(template, arguments[1]))
    rows <- read.csv("pilot.csv")
    pilot <- suppressMessages(lmer(formula, rows))
    parameters <- list(theta = getME(pilot, "theta"), sigma = sigma(pilot), beta = fixef(pilot))
    parameters$beta["a"] <- as.numeric(arguments[2]) / mean(exp(rows$y))
    set.seed(0)
    p <- sapply(simulate(pilot, as.integer(arguments[3]), newparams = parameters), function(y) {
        rows$y <- y
        coef(summary(suppressWarnings(suppressMessages(lmer(formula, rows)))))["a", 5]
    })
    cat(mean(p < 0.05))
"""


def write_synthetic_pilot(repo: Path, factors: list[str]) -> None:
    rows = simulate_readings(48, 24, 1)
    rows.write_csv(repo / "pilot.csv")
    levels = {
        name: pl.when(pl.col(name) > 0).then(pl.lit("high")).otherwise(pl.lit("low")) for name in factors
    }
    rows = rows.with_columns(**levels).with_columns(condition=pl.concat_str(factors, separator="_"))
    (study_directory := repo / "data/pilot").mkdir(parents=True)
    rows.select(
        "item", "condition", *factors, sentence=pl.lit("Simulated."), critical_region=1
    ).unique().sort("item", "condition").write_csv(study_directory / "sentences.csv")
    reading_columns = {"measure": pl.lit("simulated"), "region": 1, "value": np.exp(rows["y"].to_numpy())}
    rows.select("item", "condition", pl.col("participant") + 1, **reading_columns).write_csv(
        study_directory / "readings.csv"
    )
    factor_settings = ", ".join(f"{name}: [high, low]" for name in factors)
    (study_directory / "study.yaml").write_text(
        f"format: 1\nfactors: {{{factor_settings}}}\ncontrast: a\n", encoding="utf-8"
    )
    for name in ("dvc.yaml", "params.yaml"):
        (repo / name).touch()


def _time_command(repo: Path, *command: object) -> tuple[bytes, float]:
    """Run `command` on one core, and return its stdout and its CPU seconds."""
    single_core_env = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "LOKY_MAX_CPU_COUNT"), "1")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = subprocess.run(
        list(map(str, command)), cwd=repo, env=os.environ | single_core_env, capture_output=True, check=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _compare_design(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as directory:
        repo = Path(directory)
        write_synthetic_pilot(repo, DESIGNS[name])
        (repo / "loop.R").write_text(R_SCRIPT, encoding="utf-8")
        arguments = f"-m gardenpath power --study pilot --participants 48 --simulations {SIMULATION_COUNT}"
        table, seconds = _time_command(repo, sys.executable, *arguments.split(), "--effect", EFFECT_MS)
        null_table, _ = _time_command(repo, sys.executable, *arguments.split(), "--effect", 0)
        r_power, r_seconds = _time_command(
            repo, "Rscript", "loop.R", " * ".join(DESIGNS[name]), EFFECT_MS, SIMULATION_COUNT
        )
    powers = (pl.read_csv(table)["power"].item(), float(r_power), pl.read_csv(null_table)["power"].item())
    times = [f"{seconds:.1f}", f"{r_seconds:.0f}", f"{r_seconds / seconds:.0f}"]
    return [name, *(f"{power:.3f}" for power in powers), *times]


def main() -> None:
    if not shutil.which("Rscript"):
        print("Skipped the power benchmark: it needs Rscript on the PATH, with lmerTest.", file=sys.stderr)
        return
    header = [
        "Design",
        f"Our power at {EFFECT_MS} ms",
        "lme4's",
        "Ours at 0",
        "Ours (s)",
        "lme4 (s)",
        "Ratio",
    ]
    print_table(header, map(_compare_design, DESIGNS))


if __name__ == "__main__":
    main()
