"""Reads and validates params.yaml."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from gardenpath import layout
from gardenpath.errors import GardenpathError
from gardenpath.measures import MEASURE_NAMES
from gardenpath.measures.base import Measure, MeasureSettings
from gardenpath.measures.registry import list_user_measures, load_measure
from gardenpath.models.compute import Compute
from gardenpath.studies.plan import Engine

# An entry's name reaches a shell command and a path, and a dot would break `dvc exp run -S`.
ENTRY_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


class AnalysisSettings(BaseModel):
    """The `analysis` section. Plugins may add settings to it, and read them as params["name"]."""

    model_config = ConfigDict(extra="allow")

    seed: NonNegativeInt = 0
    bootstrap_samples: int = Field(2000, ge=100, le=100_000)
    region_aggregate: Literal["sum", "mean", "max"] = "sum"
    calibration_study: str = "natural_stories"
    reference_model: str = "openai-community/gpt2"
    mixed_model_predictors: list[str] = ["surprisal", "signalling_fraction", "reanalysis"]
    # For linear mixed models. A study's analysis plan overrides it.
    engine: Engine = "auto"
    # A params.yaml without it keeps the starter's results, which its repo already has.
    run_starter: Literal["always", "until_own_study"] = "always"

    def __getitem__(self, name: str) -> Any:
        return dict(self)[name]

    def __contains__(self, name: str) -> bool:
        return name in dict(self)

    def get(self, name: str, default: Any = None) -> Any:
        return dict(self).get(name, default)


class ModelReference(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    revision: list[str] = Field(min_length=1)


@dataclass(frozen=True)
class Entry:
    """One model under one measure. `stage` is the measure's name, and its section of params.yaml."""

    stage: str
    measure: Measure
    name: str
    model: str
    revisions: list[str]
    settings: MeasureSettings

    @property
    def params_location(self) -> str:
        return f"params.yaml: {self.stage}.models.{self.name}"

    @property
    def is_plugin(self) -> bool:
        """A repo's measure plugins share one stage of dvc.yaml, so that adding one needs no edit there."""
        return self.stage not in MEASURE_NAMES

    @property
    def stage_input_file(self) -> Path:
        return layout.INPUTS / ("own" if self.is_plugin else "") / self.stage / f"{self.name}.json"

    @property
    def output_directory(self) -> Path:
        return (layout.USER_MEASURE_RESULTS if self.is_plugin else layout.MEASURES) / self.stage / self.name


@dataclass(frozen=True)
class Params:
    compute: Compute
    entries: list[Entry]
    analysis: AnalysisSettings


def read_params(path: Path) -> Params:
    try:
        sections = _validate_mapping(yaml.safe_load(path.read_text(encoding="utf-8")), "the file")
    except (OSError, UnicodeError, yaml.YAMLError) as error:
        raise GardenpathError(f"{path.name}: {' '.join(str(error).split())}") from error
    measures = [*MEASURE_NAMES, *list_user_measures(path.parent)]
    valid_names = ("compute", *measures, "analysis")
    if unknown_names := [name for name in sections if name not in valid_names]:
        raise GardenpathError(
            f"params.yaml: unknown section {unknown_names[0]}; the sections are {', '.join(valid_names)}, "
            f"and a measure of your own needs the file {layout.USER_MEASURES / f'{unknown_names[0]}.py'}"
        )
    entries = [
        entry
        for stage in measures
        if stage in sections
        for entry in _parse_entries(
            stage, load_measure(stage, path.parent), _validate_mapping(sections[stage], stage)
        )
    ]
    compute = validate_settings(
        Compute, _validate_mapping(sections.get("compute"), "compute"), "params.yaml: compute"
    )
    analysis = validate_settings(
        AnalysisSettings, _validate_mapping(sections.get("analysis"), "analysis"), "params.yaml: analysis"
    )
    return Params(compute, entries, analysis)


def validate_settings[Settings: BaseModel](
    settings_class: type[Settings], values: dict[str, Any], location: str
) -> Settings:
    try:
        return settings_class.model_validate(values)
    except ValidationError as error:
        first_error = error.errors()[0]
        reason = first_error["msg"]
        if first_error["type"] == "extra_forbidden":
            reason = f"unknown setting; the settings are {', '.join(settings_class.model_fields)}"
        raise GardenpathError(f"{location}: {first_error['loc'][0]}: {reason}") from error


def _parse_entries(stage: str, measure: Measure, section: dict[str, Any]) -> list[Entry]:
    """An entry takes its section's settings, and may override any of them."""
    settings_class = measure.settings
    shared = {name: value for name, value in section.items() if name != "models"}
    validate_settings(settings_class, shared, f"params.yaml: {stage}")
    entries = []
    for name, values in _validate_mapping(section.get("models"), f"{stage}.models").items():
        location = f"{stage}.models.{name}"
        if not isinstance(name, str) or not ENTRY_NAME.fullmatch(name):
            raise GardenpathError(
                f"params.yaml: {location!r}: an entry's name takes only letters, digits, - and _"
            )
        overrides = dict(_validate_mapping(values, location))
        revision = overrides.pop("revision", "main")
        identity = {
            "id": overrides.pop("id", ""),
            "revision": revision if isinstance(revision, list) else [revision],
        }
        model = validate_settings(ModelReference, identity, f"params.yaml: {location}")
        settings = validate_settings(settings_class, shared | overrides, f"params.yaml: {location}")
        entries.append(Entry(stage, measure, name, model.id, list(dict.fromkeys(model.revision)), settings))
    return entries


def _validate_mapping(value: object, location: str) -> dict[str, Any]:
    if not isinstance(value, dict | None):
        raise GardenpathError(f"params.yaml: {location} must hold `name: value` lines, not {value!r}")
    return value or {}
