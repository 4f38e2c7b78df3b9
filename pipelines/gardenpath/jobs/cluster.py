"""Runs a step's shards on Ray. Workers reuse their model between shards, and a lost task is retried."""

import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gardenpath.errors import GardenpathError
from gardenpath.models.compute import Compute

MAX_RETRIES = 3


def map_on_ray[Shard, Result](
    process_shard: Callable[[Shard], Result], shards: Sequence[Shard], compute: Compute
) -> Iterator[Result]:
    """Yield the results in order of completion, from the cluster at RAY_ADDRESS or on this machine."""
    try:
        import ray
    except ImportError as error:
        raise GardenpathError("params.yaml: compute.backend is ray, which needs the `ray` extra") from error

    if not ray.is_initialized():
        try:
            ray.init("auto", logging_level=logging.WARNING)
        except ray.exceptions.AuthenticationError as error:
            raise GardenpathError(
                "the Ray cluster requires an authentication token; see `ray get-auth-token`"
            ) from error
        except ConnectionError as error:
            raise GardenpathError(
                "no Ray cluster was found; set RAY_ADDRESS, or start one as shown in gardenpath's "
                "docs/configuration.md, which disables Ray's usage statistics"
            ) from error
    # Without max_calls=0, Ray terminates a GPU worker after every task, which unloads its model.
    task: Any = ray.remote(
        num_cpus=compute.cpus_per_worker,
        num_gpus=compute.gpus_per_worker,
        max_retries=MAX_RETRIES,
        max_calls=0,
    )(_run_task)
    function_ref = ray.put(process_shard)
    pending_shards = list(reversed(shards))
    running_refs: list[Any] = []
    while pending_shards or running_refs:
        # Limit the tasks in flight, so that completed results cannot accumulate in memory.
        worker_count = ray.cluster_resources().get("CPU", 1) / compute.cpus_per_worker
        while pending_shards and len(running_refs) < 2 * max(1, worker_count):
            running_refs.append(task.remote(function_ref, pending_shards.pop()))
        (completed_ref,), running_refs = ray.wait(running_refs)
        try:
            yield ray.get(completed_ref)
        except ray.exceptions.RayTaskError as error:
            raise (error.cause if isinstance(error.cause, GardenpathError) else error) from None


def _run_task[Shard, Result](process_shard: Callable[[Shard], Result], shard: Shard) -> Result:
    return process_shard(shard)
