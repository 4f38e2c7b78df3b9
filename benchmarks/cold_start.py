"""Times small commands in a new process, alternating with release 0.1.0, and fails if the values differ."""

import os
import statistics
import sys
import tempfile
from pathlib import Path

import polars as pl
from polars.testing import assert_frame_equal

from benchmarks.timing import Cost, create_released_environment, print_table, time_command

HEADER = ("Command", "Now (s)", "0.1.0 (s)", "Ratio", "CPU now (s)", "CPU 0.1.0 (s)", "CPU ratio")
ROUND_COUNT = int(os.environ.get("ROUNDS", "5"))
TOLERANCE = 1e-3
SYNTHETIC_QUESTIONS = pl.DataFrame(
    [
        ("While the cook stirred the soup boiled over.", "What boiled over?"),
        ("While the cook stirred, the soup boiled over.", "What boiled over?"),
        ("The clerk handed the form signed it.", "Who signed it?"),
        ("The clerk who was handed the form signed it.", "Who signed it?"),
        ("The coach heard the goalkeeper was injured.", "Who was injured?"),
        ("The coach heard that the goalkeeper was injured.", "Who was injured?"),
    ],
    ["sentence", "question"],
    orient="row",
)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory, create_released_environment() as released_environment:
        SYNTHETIC_QUESTIONS.write_csv(Path(directory, "input.csv"))
        commands = ("score", "answer")
        print_table(
            HEADER, (_compare_releases(name, Path(directory), released_environment) for name in commands)
        )


def _compare_releases(command: str, directory: Path, released_environment: dict[str, str]) -> list[str]:
    def run_command(output_name: str, environment: dict[str, str]) -> Cost:
        arguments = [sys.executable, "-m", "gardenpath", command, "input.csv", "--output", output_name]
        return time_command(arguments, cwd=directory, env=environment)

    # The first round warms the model and bytecode caches, and is discarded.
    _, *rounds = [
        (run_command("current.csv", dict(os.environ)), run_command("released.csv", released_environment))
        for _ in range(ROUND_COUNT + 1)
    ]
    actual, expected = pl.read_csv(directory / "current.csv"), pl.read_csv(directory / "released.csv")
    assert_frame_equal(actual, expected, abs_tol=TOLERANCE)
    cells = [f"`{command}`"]
    for field in ("seconds", "cpu_seconds"):
        current, released = (
            statistics.median(getattr(cost, field) for cost in costs) for costs in zip(*rounds, strict=True)
        )
        cells += [f"{current:.1f}", f"{released:.1f}", f"{released / current:.2f}"]
    return cells


if __name__ == "__main__":
    main()
