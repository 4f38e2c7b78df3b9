"""Times each workload in gardenpath and in a peer tool, alternating between them, and prints the medians."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.timing import print_table, time_command

# Copied before importing gardenpath, whose thread settings the peers must not inherit.
ENVIRONMENT = dict(os.environ)

from benchmarks.workloads import WORKLOADS, Workload  # noqa: E402

HEADER = (
    "Work, Ours (s), Peer (s), Ratio, Of peak, Ratio with a core busy, CLI (s), Peer script (s), Differ by"
)
ROUND_COUNT = int(os.environ.get("ROUNDS", "3"))
OLD_TRANSFORMERS_PATH = str(Path(".venv/peers").absolute())


def main(name_prefixes: list[str]) -> None:
    peak_flops = _measure_peak_flops()
    cpu_description = f"{torch.get_num_threads()} cores, {torch.backends.cpu.get_cpu_capability()}"
    print(f"{cpu_description}, peak {peak_flops / 1e9:.0f} GFLOP/s\n")
    names = [name for name in WORKLOADS if name.startswith(tuple(name_prefixes) or "")]
    with tempfile.TemporaryDirectory() as directory:
        input_path = Path(directory) / "input.parquet"
        rows = (_benchmark_workload(name, WORKLOADS[name], input_path, peak_flops) for name in names)
        print_table(HEADER.split(", "), rows)


def _benchmark_workload(name: str, workload: Workload, input_path: Path, peak_flops: float) -> list[str]:
    workload.build_input().write_parquet(input_path)
    peer_environment = dict(ENVIRONMENT)
    if workload.needs_old_transformers:
        peer_environment["PYTHONPATH"] = OLD_TRANSFORMERS_PATH
    gardenpath_command, peer_command = (
        [sys.executable, "-m", "benchmarks.worker", name, tool, str(input_path)]
        for tool in ("gardenpath", "peer")
    )
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*gardenpath_command, "serve"], env=ENVIRONMENT, **pipes) as worker:
        # This first run also loads gardenpath's models. The peer loads its models during setup.
        flop_count = _send_request(worker, "count")["flop_count"]
        with subprocess.Popen([*peer_command, "serve"], env=peer_environment, **pipes) as peer:
            rounds = [(_send_request(peer, "run"), _send_request(worker, "run")) for _ in range(ROUND_COUNT)]
            with _occupy_core():
                busy_ratio = _send_request(peer, "run")["seconds"] / _send_request(worker, "run")["seconds"]
    peer_seconds, seconds = (
        statistics.median(reply["seconds"] for reply in replies) for replies in zip(*rounds, strict=True)
    )
    difference = _compute_difference(*(reply["values"] for reply in rounds[-1]))
    if not difference <= workload.tolerance:
        sys.exit(
            f"{name}: gardenpath and the peer differ by {difference}; the tolerance is {workload.tolerance}"
        )
    cold_cells = ["", ""]
    if workload.cli_arguments:
        cli_command = [sys.executable, "-m", "gardenpath", *workload.cli_arguments, input_path]
        cli_cost = time_command(cli_command, env=ENVIRONMENT)
        script_cost = time_command([*peer_command, "once"], env=peer_environment)
        cold_cells = [f"{cli_cost.seconds:.1f}", f"{script_cost.seconds:.1f}"]
    return [
        name,
        f"{seconds:.2f}",
        f"{peer_seconds:.2f}",
        f"{peer_seconds / seconds:.1f}",
        f"{flop_count / seconds / peak_flops:.0%}",
        f"{busy_ratio:.1f}",
        *cold_cells,
        f"{difference:.1g}",
    ]


def _send_request(worker: subprocess.Popen, request: str) -> dict[str, Any]:
    assert worker.stdin and worker.stdout
    print(request, file=worker.stdin, flush=True)
    return json.loads(worker.stdout.readline())


@contextmanager
def _occupy_core() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def _compute_difference(first: list, second: list) -> float:
    """Return the maximum absolute difference of numbers, or the proportion of strings that differ."""
    if isinstance(first[0], str):
        return float(np.mean(np.array(first) != np.array(second)))
    return float(np.abs(np.subtract(first, second)).max())


def _measure_peak_flops(matrix_size: int = 2048) -> float:
    """Return the best FLOP/s of a float32 matrix product on all cores at once, with either kernel."""
    from gardenpath.models.batching import map_in_threads
    from gardenpath.models.hardware import FastLinear

    x, core_count = torch.randn(matrix_size, matrix_size), torch.get_num_threads()
    layers = [FastLinear(x, None, use_onednn) for use_onednn in {False, torch.backends.mkldnn.is_available()}]
    min_seconds = float("inf")
    for layer in layers * 20:
        start = time.perf_counter()
        map_in_threads(layer, [x] * core_count)
        min_seconds = min(min_seconds, time.perf_counter() - start)
    return core_count * 2 * matrix_size**3 / min_seconds


main(sys.argv[1:])
