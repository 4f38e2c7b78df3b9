"""Runs one workload with one tool, gardenpath or the peer, in a separate process.

In mode `serve`, each line on stdin requests a run. In any other mode it runs once, like a user's script.
"""

import json
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module

import polars as pl


def main(name: str, tool: str, input_path: str, mode: str) -> None:
    with redirect_stdout(sys.stderr):
        # Import the peers first, so that torch starts without gardenpath's thread settings.
        peers = import_module("benchmarks.peers") if tool == "peer" else None
        from benchmarks.workloads import WORKLOADS

        workload, table = WORKLOADS[name], pl.read_parquet(input_path)
        if peers:
            task = workload.set_up_peer(peers, table, mode == "serve")
        else:
            task = partial(workload.run_gardenpath, table)
        if mode != "serve":
            task()
            return
    for request in sys.stdin:
        with redirect_stdout(sys.stderr):
            if request.strip() == "count":
                reply: dict[str, object] = {"flop_count": _count_flops(task)}
            else:
                start = time.perf_counter()
                reply = {"values": task(), "seconds": time.perf_counter() - start}
        print(json.dumps(reply), flush=True)


def _count_flops(task: Callable[[], object]) -> float:
    """Count the floating-point operations in the linear layers that `task` calls in this process."""
    import torch

    counts = []

    def record_layer(layer: object, arguments: tuple, output: torch.Tensor) -> None:
        if type(layer).__name__ in ("Linear", "Conv1D", "FastLinear"):
            counts.append(2 * arguments[0].shape[-1] * output.numel())

    with torch.nn.modules.module.register_module_forward_hook(record_layer):
        task()
    return sum(counts)


if __name__ == "__main__":
    main(*sys.argv[1:])
