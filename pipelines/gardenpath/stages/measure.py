"""A model stage: runs the measure of one entry of params.yaml, and writes the manifest of its results."""

import shutil
from dataclasses import replace

import polars as pl

from gardenpath import layout
from gardenpath.atomic import write_json
from gardenpath.errors import GardenpathError
from gardenpath.jobs.job import StoredJob
from gardenpath.models.compute import Compute
from gardenpath.params import Entry, read_params
from gardenpath.stages.stage_inputs import (
    MANIFEST_FILE,
    Manifest,
    PublishedResults,
    RevisionRun,
    read_stage_input,
    resolve_checkpoint,
)


def run_measure_stage(stage: str, entry_name: str) -> None:
    params = read_params(layout.PARAMS)
    entry = next(
        (entry for entry in params.entries if (entry.stage, entry.name) == (stage, entry_name)), None
    )
    if entry is None:
        raise GardenpathError(f"params.yaml has no entry {stage}.models.{entry_name}")
    _run_entry(entry, params.compute)


def run_user_measures_stage() -> None:
    """Run the entries of all user-defined measures, which share one DVC stage."""
    params = read_params(layout.PARAMS)
    entries = [entry for entry in params.entries if entry.is_plugin]
    for entry in entries:
        _run_entry(entry, params.compute)
    # DVC warns about an empty output directory.
    write_json(
        layout.USER_MEASURE_RESULTS / "entries.json", [f"{entry.stage}@{entry.name}" for entry in entries]
    )


def _run_entry(entry: Entry, compute: Compute) -> None:
    # DVC tracks the stage input, so every setting comes from it, except the device and the backend.
    stage_input = read_stage_input(entry)
    entry = replace(entry, model=stage_input.model, settings=entry.measure.settings(**stage_input.settings))
    compute = compute.model_copy(update={"precision": stage_input.precision})
    inputs = {name: pl.DataFrame(columns) for name, columns in stage_input.inputs.items()}
    scratch_directory = layout.SCRATCH / entry.output_directory.relative_to(layout.MEASURES)
    label = f"{entry.stage}@{entry.name}"
    runs = []
    for revision in stage_input.revisions if inputs else ():
        checkpoint = resolve_checkpoint(entry, revision, compute, save_pin=True)
        job = StoredJob(label, checkpoint, inputs, compute, entry.output_directory, scratch_directory)
        entry.measure.run(job, entry.settings)
        published = [
            PublishedResults(directory=results.cache_key, columns=columns)
            for results, columns in job.published_results
        ]
        runs.append(
            RevisionRun(
                revision=revision, commit=checkpoint.commit, results=published, provenance=job.provenances
            )
        )
    manifest = Manifest(stage_input_digest=stage_input.digest, runs=runs)
    write_json(entry.output_directory / MANIFEST_FILE, manifest.model_dump())
    shutil.rmtree(scratch_directory, ignore_errors=True)
