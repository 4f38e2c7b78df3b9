"""A job is one measure on one checkpoint. It runs each step on the inputs that have no result yet."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl
from tqdm import tqdm

from gardenpath.jobs.steps import Step, build_cache_key, unwrap_step
from gardenpath.jobs.worker import ShardResult, run_model_shard, run_parser_shard, run_shard
from gardenpath.models.compute import Compute
from gardenpath.models.hub import Checkpoint
from gardenpath.models.startup import is_exclusive_process
from gardenpath.store.keys import compute_digest
from gardenpath.store.shards import Provenance, Results, StoredResults, Tables

# The size of a shard, as parameter count times word count. It takes about 20 seconds on two cores, which
# bounds the work that a crash can lose.
CPU_SHARD_WORK = 1e12
ACCELERATOR_SPEEDUP = 30
# Up to this size, packing the weights and validating the fast path cost more time than they save.
MAX_SMALL_JOB_WORDS = 300


class Job:
    """Holds its results in memory. Each table of `inputs` has a `key` column, which may have duplicates."""

    def __init__(self, label: str, checkpoint: Checkpoint, inputs: Tables, compute: Compute) -> None:
        self.label = label
        self.checkpoint = checkpoint
        self.inputs = inputs
        self.compute = compute
        self.published_results: list[tuple[Results, dict[str, str]]] = []
        self.provenances: list[Provenance] = []
        # Every step's results, by cache key.
        self.results_by_cache_key: dict[str, Results] = {}

    def publish_results(self, results: Results, **columns: str) -> None:
        """Register `results` for loading into the database, with the constant `columns` added."""
        if (results, columns) not in self.published_results:
            self.published_results.append((results, columns))

    def run_model(
        self, name: str, rows: pl.DataFrame, step: Step, word_count: pl.Expr, is_temporary: bool = False
    ) -> Results:
        """Call `step(model, shard)` on the `rows` that have no result.

        Args:
            name: The prefix of the result directory's name.
            rows: The inputs, with a `key` column.
            step: The step, with its settings bound.
            word_count: The number of words that the model processes for each row.
            is_temporary: Whether the results are deleted when the stage finishes.
        """
        results = self.open_model_results(name, step, is_temporary)
        if not results.has_keys(rows["key"]):
            speedup = ACCELERATOR_SPEEDUP if self._has_accelerator() else 1
            max_shard_words = CPU_SHARD_WORK / self.checkpoint.parameters * speedup
            checkpoint = replace(self.checkpoint, is_small_job=self._is_small_job(rows, word_count))
            process_shard = partial(run_model_shard, step, checkpoint)
            self._compute_missing(name, results, rows, process_shard, word_count, max_shard_words)
        self._record_provenance(results, rows["key"])
        return results

    def run_step(
        self, name: str, rows: pl.DataFrame, step: Step, row_cost: pl.Expr, max_shard_cost: float
    ) -> Results:
        """Call `step(shard)` on the `rows` that have no result, in shards of about `max_shard_cost`."""
        results = self.open_step_results(name, step)
        self._compute_missing(name, results, rows, partial(run_shard, step), row_cost, max_shard_cost)
        return results

    def run_parser(
        self,
        parser: str,
        allow_bfloat16: bool,
        rows: pl.DataFrame,
        step: Step,
        row_cost: pl.Expr,
        max_shard_cost: float,
    ) -> Results:
        """Run `step` as `run_step` does, and also pass it the parser's `runtime` on the worker's hardware."""
        name = f"parses-{parser}"
        results = self.open_step_results(f"{name}-rounded" if allow_bfloat16 else name, step)
        process_shard = partial(run_parser_shard, step, parser, self.checkpoint.device, allow_bfloat16)
        self._compute_missing(name, results, rows, process_shard, row_cost, max_shard_cost)
        self._record_provenance(results, rows["key"])
        return results

    def open_model_results(self, name: str, step: Step, is_temporary: bool = False) -> Results:
        """Return the existing results of a step that runs the model, without computing any."""
        function = unwrap_step(step)
        cache_key = [
            build_cache_key(step),
            self.checkpoint.id,
            self.checkpoint.commit,
            self.checkpoint.precision,
            function.loader is not None,
            *self.checkpoint.list_cache_key_extras(function.uses_chat_template),
        ]
        return self._open_results(f"{name}-{compute_digest(cache_key)}", is_temporary)

    def open_step_results(self, name: str, step: Step) -> Results:
        """Return the existing results of a step that does not run the model, without computing any."""
        return self._open_results(f"{name}-{compute_digest(build_cache_key(step))}", is_temporary=False)

    def _open_results(self, cache_key: str, is_temporary: bool) -> Results:
        return self.results_by_cache_key.setdefault(cache_key, Results(cache_key))

    def _record_provenance(self, results: Results, keys: pl.Series) -> None:
        """Do nothing: only stored results have a provenance."""

    def _is_small_job(self, rows: pl.DataFrame, word_count: pl.Expr) -> bool:
        """Decide whether to skip the model's slow setup. Only a command does: a session reuses the model."""
        if not is_exclusive_process():
            return False
        return rows.with_columns(_word_count=word_count)["_word_count"].sum() <= MAX_SMALL_JOB_WORDS

    def _has_accelerator(self) -> bool:
        if self.compute.backend == "ray":
            return self.compute.gpus_per_worker > 0
        from gardenpath.models.hardware import select_device

        return select_device(self.checkpoint.device).type != "cpu"

    def _compute_missing(
        self,
        name: str,
        results: Results,
        rows: pl.DataFrame,
        process_shard: Callable[[pl.DataFrame], ShardResult],
        row_cost: pl.Expr,
        max_shard_cost: float,
    ) -> None:
        unique_rows = rows.unique("key", maintain_order=True)
        is_missing = pl.Series(
            [key not in results.shard_by_key for key in unique_rows["key"]], dtype=pl.Boolean
        )
        missing_rows = unique_rows.filter(is_missing)
        if missing_rows.is_empty():
            return
        shards = list(_split_into_shards(missing_rows, row_cost, max_shard_cost))
        if self.compute.backend == "ray":
            from gardenpath.jobs.cluster import map_on_ray

            shard_results = map_on_ray(process_shard, shards, self.compute)
        else:
            shard_results = (process_shard(shard) for shard in shards)
        with tqdm(
            total=len(missing_rows), desc=f"{self.label}: {name}", delay=1, mininterval=5, file=sys.stderr
        ) as progress:
            for keys, tables, provenance in shard_results:
                results.add_shard(keys, tables, provenance)
                progress.update(len(keys))


class StoredJob(Job):
    """Stores each step's results in a subdirectory of `output_directory` whose name is their cache key."""

    def __init__(
        self,
        label: str,
        checkpoint: Checkpoint,
        inputs: Tables,
        compute: Compute,
        output_directory: Path,
        scratch_directory: Path,
    ) -> None:
        super().__init__(label, checkpoint, inputs, compute)
        self.output_directory = output_directory
        self.scratch_directory = scratch_directory

    def _open_results(self, cache_key: str, is_temporary: bool) -> Results:
        if cache_key not in self.results_by_cache_key:
            directory = self.scratch_directory if is_temporary else self.output_directory
            self.results_by_cache_key[cache_key] = StoredResults(
                directory / cache_key, self.scratch_directory
            )
        return self.results_by_cache_key[cache_key]

    def _is_small_job(self, rows: pl.DataFrame, word_count: pl.Expr) -> bool:
        """Return False, so that stored values are bit-identical locally and on a cluster."""
        return False

    def _record_provenance(self, results: Results, keys: pl.Series) -> None:
        assert isinstance(results, StoredResults)
        for provenance in results.list_provenances(keys):
            if provenance not in self.provenances:
                self.provenances.append(provenance)


def _split_into_shards(
    rows: pl.DataFrame, row_cost: pl.Expr, max_shard_cost: float
) -> Iterator[pl.DataFrame]:
    """Yield shards of `rows`, ending a shard with the row at which its cost reaches `max_shard_cost`.

    Rows are sorted by their text columns, which groups common prefixes. A resumed run splits the remaining
    rows at the same boundaries.
    """
    text_columns = [
        name
        for name, dtype in rows.schema.items()
        if dtype in (pl.String, pl.List(pl.String)) and name != "key"
    ]
    rows = rows.sort(*text_columns, "key")
    start = shard_cost = 0
    for end, cost in enumerate(rows.with_columns(_cost=row_cost)["_cost"], start=1):
        shard_cost += cost
        if shard_cost >= max_shard_cost or end == len(rows):
            yield rows[start:end]
            start, shard_cost = end, 0
