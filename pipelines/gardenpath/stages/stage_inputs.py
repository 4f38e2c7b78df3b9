"""A model stage's input, which determines its results, and its manifest, which lists them."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from gardenpath.atomic import write_json
from gardenpath.errors import GardenpathError
from gardenpath.jobs.steps import compute_measure_version, unwrap_step
from gardenpath.measures.base import ID_COLUMNS, get_start_token, select_inputs
from gardenpath.models.compute import Compute
from gardenpath.models.hub import (
    Checkpoint,
    Precision,
    compute_directory_digest,
    find_checkpoint,
    find_pinned_checkpoint,
)
from gardenpath.params import Entry
from gardenpath.store.keys import add_keys, compute_digest
from gardenpath.store.shards import Provenance, Tables

PINS_FILE = "checkpoints.json"
MANIFEST_FILE = "manifest.json"


@dataclass(frozen=True)
class StageInput:
    """The content of an entry's file in results/inputs.

    The field names are its JSON keys, and are part of `digest`: renaming one invalidates every manifest.

    Attributes:
        model: The Hugging Face id, or the model's directory.
        revisions: The revisions of the model to run.
        folder_digest: The hash of the model's files, if `model` is a directory.
        precision: The precision in which the model runs.
        settings: The measure's settings.
        source: A hash of the versions of the measure's steps, and of its checkpoints' cache key extras.
        inputs: The input tables, by name and column.
    """

    model: str
    revisions: list[str]
    folder_digest: str | None
    precision: Precision
    settings: dict[str, Any]
    source: str
    inputs: dict[str, dict[str, list[Any]]]

    @property
    def digest(self) -> str:
        return compute_digest(vars(self))


class PublishedResults(BaseModel):
    """A step's result directory, and the constant columns that its tables get in the database."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    directory: str = Field(validation_alias="folder", serialization_alias="folder")
    columns: dict[str, str]


class RevisionRun(BaseModel):
    revision: str
    commit: str
    results: list[PublishedResults]
    provenance: list[Provenance]


class Manifest(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    stage_input_digest: str = Field(validation_alias="plan", serialization_alias="plan")
    runs: list[RevisionRun]


def select_keyed_inputs(entry: Entry, relations: Tables) -> Tables:
    """Select the input tables of `entry`, and add a `key` that hashes each row's content."""
    # A study cannot list a user-defined measure, which therefore runs on the same studies as surprisal.
    measure_name = "surprisal" if entry.is_plugin else entry.stage
    return {
        name: add_keys(rows, [column for column in rows.columns if column not in ID_COLUMNS])
        for name, rows in select_inputs(entry.measure, measure_name, relations, entry.settings).items()
    }


def build_stage_input(entry: Entry, inputs: Tables, compute: Compute) -> StageInput:
    """Build the stage input of `entry`. ID_COLUMNS are omitted, since ids change when a study is added."""
    version = compute_measure_version(entry.measure.steps, entry.measure.first_version_hash)
    has_inputs = any(not rows.is_empty() for rows in inputs.values())
    extras = _list_cache_key_extras(entry, compute) if has_inputs else []
    return StageInput(
        model=entry.model,
        revisions=entry.revisions,
        folder_digest=compute_directory_digest(Path(entry.model)) if Path(entry.model).is_dir() else None,
        precision=compute.precision,
        settings=entry.settings.model_dump(mode="json"),
        source=compute_digest([version, extras]) if extras else version,
        inputs={
            name: rows.drop(ID_COLUMNS, strict=False).unique("key").sort("key").to_dict(as_series=False)
            for name, rows in inputs.items()
            if not rows.is_empty()
        },
    )


def read_stage_input(entry: Entry) -> StageInput:
    return StageInput(**json.loads(entry.stage_input_file.read_bytes()))


def read_current_manifest(entry: Entry, stage_input: StageInput) -> Manifest | None:
    """Read the manifest of `entry`. Return None unless its stage last completed with `stage_input`."""
    try:
        manifest = Manifest.model_validate_json((entry.output_directory / MANIFEST_FILE).read_bytes())
    except FileNotFoundError, ValueError:
        return None
    return manifest if manifest.stage_input_digest == stage_input.digest else None


def resolve_checkpoint(entry: Entry, revision: str, compute: Compute, save_pin: bool = False) -> Checkpoint:
    """Resolve `revision` of the model of `entry`. With `save_pin`, record the result in PINS_FILE.

    A branch stays pinned to its commit at first use, so a table never mixes two versions of a model, and a
    clone that pulls the results needs no access to the model.
    """
    pins_path, pin_name = entry.output_directory / PINS_FILE, f"{entry.model}@{revision}"
    try:
        pins = json.loads(pins_path.read_bytes()) if pins_path.exists() else {}
    except ValueError as error:
        raise GardenpathError(
            f"{pins_path} is not valid JSON; restore it with `dvc checkout`, or delete it"
        ) from error
    pin = stored_pin = pins.get(pin_name)
    if pin is None or Path(entry.model).is_dir() or pin["head"] not in entry.measure.heads:
        try:
            pin = _serialize_checkpoint(find_checkpoint(entry.model, revision, entry.measure.heads))
        except GardenpathError as error:
            raise GardenpathError(f"{entry.params_location}: {error}") from error
    elif pin["head"] == "causal" and "corrections" not in pin:
        # A pin from 0.1.0 has only the commit. If the model is unreachable, its results stay valid, since
        # they could not be recomputed anyway.
        pinned_checkpoint = find_pinned_checkpoint(entry.model, pin["commit"])
        if pinned_checkpoint:
            pin = _serialize_checkpoint(pinned_checkpoint)
    if save_pin and pin != stored_pin:
        write_json(pins_path, pins | {pin_name: pin})
    checkpoint = TypeAdapter(Checkpoint).validate_python(pin)
    checkpoint = replace(checkpoint, device=compute.device, precision=compute.precision)
    return checkpoint.override_start_token(get_start_token(entry.settings))


def _serialize_checkpoint(checkpoint: Checkpoint) -> dict[str, Any]:
    fields = asdict(checkpoint)
    # The stored name of this field. It is always false in a pin, and is ignored on reading.
    fields["is_brief"] = fields.pop("is_small_job")
    return fields


def _list_cache_key_extras(entry: Entry, compute: Compute) -> list[str]:
    if "causal" not in entry.measure.heads:
        return []
    extras: set[str] = set()
    for revision in entry.revisions:
        checkpoint = resolve_checkpoint(entry, revision, compute)
        for step in entry.measure.steps:
            extras.update(checkpoint.list_cache_key_extras(unwrap_step(step).uses_chat_template))
    return sorted(extras)
