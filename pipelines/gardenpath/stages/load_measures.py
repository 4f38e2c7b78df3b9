"""Loads the current results of each entry in params.yaml into the database."""

import json
import math
from typing import Any

import duckdb
import polars as pl

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.measures.base import ID_COLUMNS
from gardenpath.params import Entry, Params
from gardenpath.stages.stage_inputs import (
    RevisionRun,
    build_stage_input,
    read_current_manifest,
    select_keyed_inputs,
)
from gardenpath.store.relations import insert_rows, quote_name
from gardenpath.store.shards import StoredResults, Tables

# Activations can exceed the available memory, so tables are loaded in batches of about this size.
MAX_BATCH_BYTES = 200_000_000


def load_measures(db: duckdb.DuckDBPyConnection, params: Params, relations: Tables) -> None:
    id_columns = pl.selectors.by_name("key", *ID_COLUMNS, require_all=False)
    for entry_order, entry in enumerate(params.entries, start=1):
        inputs = select_keyed_inputs(entry, relations)
        manifest = read_current_manifest(entry, build_stage_input(entry, inputs, params.compute))
        if manifest is None:
            raise GardenpathError(f"{entry.params_location} has no up-to-date results; run `dvc repro`")
        id_tables = [rows.select(id_columns) for rows in inputs.values() if not rows.is_empty()]
        for revision_order, run in enumerate(manifest.runs, start=1):
            run_columns = {
                "stage": entry.stage,
                "entry": entry.name,
                "model": entry.model,
                "revision": run.revision,
            }
            for published in run.results:
                results = StoredResults(entry.output_directory / published.directory, layout.SCRATCH)
                input_ids = next((table for table in id_tables if results.has_keys(table["key"])), None)
                if input_ids is None:
                    raise GardenpathError(
                        f"{results.directory} is missing some results; run `dvc pull` or `dvc repro`"
                    )
                _load_results(db, results, input_ids, run_columns | published.columns)
            order_columns = {"entry_order": entry_order, "revision_order": revision_order}
            insert_rows(db, "provenance", _build_provenance_rows(entry, run, run_columns | order_columns))


def _load_results(
    db: duckdb.DuckDBPyConnection, results: StoredResults, input_ids: pl.DataFrame, constants: dict[str, str]
) -> None:
    """Insert the results for the keys of `input_ids`, which excludes those of edited or removed sentences."""
    for table in results.list_tables(input_ids["key"]):
        table_columns = db.sql(f"FROM {quote_name(table)}").columns
        batch_count = 1 + results.count_stored_bytes(table, input_ids["key"]) // MAX_BATCH_BYTES
        for batch in input_ids.iter_slices(math.ceil(len(input_ids) / batch_count)):
            rows = results.read_table(table, batch["key"])
            join_columns = [name for name in ("key", "part") if name in rows.columns]
            rows = batch.join(rows, on=join_columns, maintain_order="left_right")
            rows = rows.with_columns(**{name: pl.lit(value) for name, value in constants.items()})
            insert_rows(db, table, rows.select(name for name in table_columns if name in rows.columns))


def _build_provenance_rows(entry: Entry, run: RevisionRun, constants: dict[str, Any]) -> pl.DataFrame:
    """Return one row per combination of the model's provenance and the parsers' precision and device."""
    seed = getattr(entry.settings, "seed", None)
    run_columns = constants | {
        "commit": run.commit,
        "settings": entry.settings.model_dump_json(),
        "seed": seed if isinstance(seed, int) else None,
    }
    parser_runtimes: list[tuple] = sorted(
        {(provenance.precision, provenance.device) for provenance in run.provenance if provenance.is_parser}
    )
    return pl.DataFrame(
        [
            run_columns
            | provenance.model_dump(exclude={"is_parser"})
            | {"library_versions": json.dumps(provenance.library_versions, sort_keys=True)}
            | {"parser_precision": precision, "parser_device": device}
            for provenance in run.provenance
            if not provenance.is_parser
            for precision, device in parser_runtimes or [(None, None)]
        ]
    )
