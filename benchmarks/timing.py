"""Times a command in a new process, and prints results in the table format of docs/performance.md."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

RELEASE_COMMIT = "5e5e797"


class Cost(NamedTuple):
    seconds: float
    # The peak resident set size of the largest process, as Linux reports it.
    gigabytes: float
    cpu_seconds: float

    def round_values(self) -> tuple[int, float]:
        return round(self.seconds), round(self.gigabytes, 1)


def time_command(command: Sequence[Any], **options: Any) -> Cost:
    with tempfile.TemporaryFile("w+") as stderr_file:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stderr_file, **options)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            stderr_file.seek(0)
            raise SystemExit(f"{command} failed:\n{stderr_file.read()}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1e6, usage.ru_utime + usage.ru_stime)


@contextmanager
def create_released_environment() -> Iterator[dict[str, str]]:
    """Yield an environment in which `python -m gardenpath` runs release 0.1.0, from the git history."""
    with tempfile.TemporaryDirectory() as directory:
        archive = subprocess.run(["git", "archive", RELEASE_COMMIT], capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x", "-C", directory], input=archive, check=True)
        yield os.environ | {"PYTHONPATH": str(Path(directory, "pipelines"))}


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, flushing each row as soon as `rows` yields it."""
    for lines in ([header, ["---"] * len(header)], rows):
        for cells in lines:
            print(f"| {' | '.join(cells)} |", flush=True)
