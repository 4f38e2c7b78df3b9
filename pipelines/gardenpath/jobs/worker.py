"""Runs a step on one shard, in the local process or in a Ray worker, and records the provenance."""

import gc
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

import polars as pl

from gardenpath.jobs.steps import Step, unwrap_step
from gardenpath.models.hub import Checkpoint
from gardenpath.models.startup import is_exclusive_process
from gardenpath.store.shards import Provenance, Tables

LIBRARIES = ("gardenpath", "torch", "transformers", "tokenizers", "spacy", "scikit-learn", "cvxpy", "numpy")


class ShardResult(NamedTuple):
    keys: list[str]
    tables: Tables
    provenance: Provenance | None


def run_shard(step: Step, rows: pl.DataFrame) -> ShardResult:
    return ShardResult(rows["key"].to_list(), step(rows), None)


def run_model_shard(step: Step, checkpoint: Checkpoint, rows: pl.DataFrame) -> ShardResult:
    from gardenpath.models.loading import load_model

    function = unwrap_step(step)
    model = (function.loader or load_model)(checkpoint)
    model.inference_path = None
    tables = step(model, rows)
    is_chat = function.uses_chat_template and checkpoint.has_chat_template
    has_start_token = checkpoint.head == "causal" and not is_chat and model.start_token_id is not None
    provenance = Provenance(
        precision=checkpoint.precision,
        device=model.device.type,
        start_token=model.tokenizer.convert_ids_to_tokens(model.start_token_id) if has_start_token else None,
        path=model.inference_path,
        library_versions=_get_library_versions(),
    )
    return ShardResult(rows["key"].to_list(), tables, provenance)


def run_parser_shard(
    step: Step, parser: str, requested_device: str, allow_bfloat16: bool, rows: pl.DataFrame
) -> ShardResult:
    from gardenpath.models.loading import load_model
    from gardenpath.models.parsers import select_parser_runtime

    # A command no longer needs the language model, and loading a transformer parser takes gigabytes.
    if is_exclusive_process() and load_model.cache_info().currsize:
        load_model.cache_clear()
        gc.collect()
    runtime = select_parser_runtime(parser, requested_device, allow_bfloat16)
    provenance = Provenance(
        precision="bfloat16" if runtime.use_bfloat16 else "float32",
        device=runtime.device.type,
        start_token=None,
        library_versions=_get_library_versions(),
        is_parser=True,
    )
    return ShardResult(rows["key"].to_list(), step(rows, runtime=runtime), provenance)


@cache
def _get_library_versions() -> dict[str, str]:
    versions = {}
    for library in LIBRARIES:
        with suppress(PackageNotFoundError):
            versions[library] = version(library)
    return versions
