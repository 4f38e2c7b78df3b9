"""Times `gardenpath run` in turn with release 0.1.0: `python -m benchmarks.pipeline [NAME...]`.

Each side makes its own repo, with its own default settings. Models must be in the cache already.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
import yaml

from benchmarks.timing import Cost, create_released_environment, print_table, time_command

COLUMNS = ["Run", "Now (s)", "0.1.0 (s)", "Ratio", "CPU now (s)", "CPU 0.1.0 (s)", "Now (GB)", "0.1.0 (GB)"]
TUTORIAL_ITEMS = Path(__file__).parents[1] / "docs/tutorial/items.csv"
READERS, ITEMS, FILLERS, WORDS = 1000, 48, 72, 12
CONDITIONS = np.array(["npz_ambiguous", "npz_unambiguous", "nps_ambiguous", "nps_unambiguous"])

Command = Callable[..., object]


def prepare_tutorial(_: Path, run_gardenpath: Command) -> None:
    run_gardenpath("add", TUTORIAL_ITEMS, "--study", "pilot")


def prepare_default(_: Path, run_gardenpath: Command) -> None:
    run_gardenpath("fetch")


def prepare_large(repo: Path, run_gardenpath: Command) -> None:
    """1.44 million simulated readings, added once surprisal has been computed. No other model is run."""
    params = yaml.safe_load((repo / "params.yaml").read_bytes())
    for name, section in params.items():
        if "models" in section and name != "surprisal":
            section["models"] = {}
    (repo / "params.yaml").write_text(yaml.safe_dump(params), encoding="utf-8")
    rng = np.random.default_rng(0)
    vocabulary = sorted(set(" ".join(pl.read_csv(TUTORIAL_ITEMS)["sentence"]).lower().split()))
    sentences = [
        (item, condition, " ".join(rng.choice(vocabulary, WORDS)), 6 if item < ITEMS else None)
        for item in range(ITEMS + FILLERS)
        for condition in (CONDITIONS.tolist() if item < ITEMS else ["filler"])
    ]
    pl.DataFrame(sentences, ["item", "condition", "sentence", "critical_word"], orient="row").write_csv(
        repo / "items.csv"
    )
    run_gardenpath("add", "items.csv", "--study", "large")
    run_gardenpath("run")
    reader, item, word = np.indices((READERS, ITEMS + FILLERS, WORDS)).reshape(3, -1)
    logs = 5.9 + rng.normal(0, 0.25, READERS)[reader] + rng.normal(0, 0.05, ITEMS + FILLERS)[item]
    logs += 0.1 * ((reader + item) % 2 == 0) * (word == 5) + rng.normal(0, 0.3, word.size)
    condition = np.where(item < ITEMS, CONDITIONS[(reader + item) % 4], "filler")
    columns = {"participant": reader, "item": item, "condition": condition, "word_index": word + 1}
    pl.DataFrame(columns | {"rt": np.exp(logs).round()}).write_csv(repo / "readings.csv")
    run_gardenpath("add", "readings.csv", "--study", "large")


WORKLOADS = {
    prepare.__name__.removeprefix("prepare_"): prepare
    for prepare in (prepare_tutorial, prepare_large, prepare_default)
}


def time_run(name: str, directory: Path, environment: dict[str, str]) -> Cost:
    def run_gardenpath(*arguments: object) -> None:
        command = [sys.executable, "-m", "gardenpath", *map(str, arguments)]
        subprocess.run(command, cwd=directory, env=environment, capture_output=True, check=True)

    run_gardenpath("init", ".")
    WORKLOADS[name](directory, run_gardenpath)
    return time_command([sys.executable, "-m", "gardenpath", "run"], cwd=directory, env=environment)


def _compare_with_release(name: str, released_environment: dict[str, str]) -> list[str]:
    with (
        tempfile.TemporaryDirectory() as current_directory,
        tempfile.TemporaryDirectory() as released_directory,
    ):
        current_cost, released_cost = (
            time_run(name, Path(current_directory), dict(os.environ)),
            time_run(name, Path(released_directory), released_environment),
        )
    times = [
        f"{current_cost.seconds:.0f}",
        f"{released_cost.seconds:.0f}",
        f"{released_cost.seconds / current_cost.seconds:.1f}",
    ]
    return [
        name,
        *times,
        *(f"{cost.cpu_seconds:.0f}" for cost in (current_cost, released_cost)),
        *(f"{cost.gigabytes:.1f}" for cost in (current_cost, released_cost)),
    ]


if __name__ == "__main__":
    with create_released_environment() as environment:
        print_table(COLUMNS, (_compare_with_release(name, environment) for name in sys.argv[1:] or WORKLOADS))
