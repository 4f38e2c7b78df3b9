"""Compares linear mixed models with lmerTest's, on synthetic data: `python -m benchmarks.mixed_models`.

Each implementation runs on one core, and is timed in CPU seconds from a table in memory to the tests.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from benchmarks.timing import print_table
from gardenpath.formula import parse_formula, sort_terms
from gardenpath_analysis.stats.mixed_model import fit_model

ROUND_COUNT = int(os.environ.get("ROUNDS", "3"))
SLOPE_FORMULA = "y ~ a * b + (1 + a * b {0} participant) + (1 + a * b {0} item)"
WORD_FORMULA = "y ~ a * b + surprisal + length + (1 | participant) + (1 | item) + (1 | word)"
# The numbers of participants, items and words per sentence, and the formula.
WORKLOADS = {
    "1,152 rows": (48, 24, 1, SLOPE_FORMULA.format("||")),
    "1,152 rows, with correlations": (48, 24, 1, SLOPE_FORMULA.format("|")),
    "24,000 rows": (500, 48, 1, SLOPE_FORMULA.format("||")),
    "288,000 word readings": (500, 48, 12, WORD_FORMULA),
}
R_SCRIPT = """
    suppressMessages(library(lmerTest))
    arguments <- commandArgs(TRUE)
    rows <- read.csv(arguments[1])
    run_tests <- function(rows) coef(summary(suppressMessages(lmer(as.formula(arguments[2]), rows))))
    invisible(summary(lmer(Reaction ~ Days + (1 | Subject), sleepstudy)))
    seconds <- replicate(as.integer(arguments[3]), sum(system.time(tests <<- run_tests(rows))[1:2]))
    write.csv(data.frame(tests[, 1:3], median(seconds)), row.names = FALSE)
"""


def simulate_readings(
    participant_count: int, item_count: int, word_count: int, seed: int = 0
) -> pl.DataFrame:
    """Return log reading times in a 2 x 2 Latin square. Every effect varies by participant and by item."""
    rng = np.random.default_rng(seed)
    participant, item, position = np.indices((participant_count, item_count, word_count)).reshape(3, -1)
    condition = (participant + item) % 4
    a, b = condition % 2 - 0.5, condition // 2 - 0.5
    terms = np.c_[np.ones(a.size), a, b, a * b]
    word = (item * 4 + condition) * word_count + position
    surprisal, length, word_intercept = rng.normal(size=(3, word.max() + 1))[:, word]
    y = terms @ [6, 0.1, 0.03, 0.05] + rng.normal(0, 0.3, a.size)
    for group, sds in ((participant, [0.25, 0.1, 0.08, 0.12]), (item, [0.1, 0.1, 0.08, 0.12])):
        y += np.vecdot(terms, rng.normal(0, sds, (group.max() + 1, 4))[group])
    y += (word_count > 1) * (0.02 * surprisal + 0.01 * length + 0.05 * word_intercept)
    columns = {"y": y, "a": a, "b": b, "surprisal": surprisal, "length": length}
    return pl.DataFrame(columns | {"participant": participant, "item": item, "word": word})


def _run_workload(name: str, directory: Path) -> list[str]:
    participant_count, item_count, word_count, formula = WORKLOADS[name]
    rows, durations = simulate_readings(participant_count, item_count, word_count), []
    for _ in range(ROUND_COUNT):
        start = time.process_time()
        fit = fit_model(rows, sort_terms(parse_formula(formula)), simplify=False)
        durations.append(time.process_time() - start)
    rows.write_csv(directory / "rows.csv")
    (directory / "fit.R").write_text(R_SCRIPT, encoding="utf-8")
    single_core_env = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = ["Rscript", "fit.R", "rows.csv", formula, str(ROUND_COUNT)]
    output = subprocess.run(
        command, cwd=directory, env=single_core_env, capture_output=True, check=True
    ).stdout
    estimate, std_error, df, r_seconds = pl.read_csv(output).to_numpy().T
    differences = [
        (fit.terms["estimate"].to_numpy() - estimate) / std_error,
        fit.terms["std_error"].to_numpy() / std_error - 1,
        fit.terms["df"].to_numpy() / df - 1,
    ]
    seconds = statistics.median(durations)
    times = [f"{seconds:.3f}", f"{r_seconds[0]:.2f}", f"{r_seconds[0] / seconds:.0f}"]
    return [name, *times, *(f"{np.abs(difference).max():.0e}" for difference in differences)]


def main() -> None:
    if not shutil.which("Rscript"):
        print(
            "Skipped the mixed-model benchmark: it needs Rscript on the PATH, with lmerTest.", file=sys.stderr
        )
        return
    header = ["Model", "Ours (s)", "lmerTest (s)", "Ratio", "Estimates differ by (SEs)", "SEs by", "df by"]
    with tempfile.TemporaryDirectory() as directory, threadpool_limits(1):
        print_table(header, (_run_workload(name, Path(directory)) for name in WORKLOADS))


if __name__ == "__main__":
    main()
