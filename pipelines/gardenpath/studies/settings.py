"""Parses study.yaml: a study's metadata, factors, measures and analysis plan."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from gardenpath.errors import GardenpathError
from gardenpath.measures import MEASURE_NAMES
from gardenpath.studies.plan import RESPONSES, VARIABLES, AnalysisPlan
from gardenpath.studies.table_files import normalize_header, read_text

# Format 2 is a superset of format 1, so one reader serves both.
SUPPORTED_FORMATS = (1, 2)

SENTENCE_COLUMNS = (
    "sentence",
    "kind",
    "critical_word",
    "critical_region",
    "context",
    "passage",
    "text_missing",
)
RESERVED_NAMES = {*RESPONSES, *VARIABLES, *SENTENCE_COLUMNS}


def is_variable_name(name: str) -> bool:
    """Return whether a formula can use `name` for a factor or a variable. Any script is allowed."""
    return name.isidentifier() and name[0] != "_"


class StudySettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    format: int = 1
    title: str | None = None
    citation: str | None = None
    licence: str | None = None
    url: str | None = None
    note: str | None = None
    language: str = "en"
    measures: list[str] = ["surprisal"]
    factors: dict[str, list[str]] = {}
    contrast: str | None = None
    analysis: AnalysisPlan = AnalysisPlan.model_validate({})

    @field_validator("measures")
    @classmethod
    def _validate_measures(cls, measures: list[str]) -> list[str]:
        for name in measures:
            if name not in MEASURE_NAMES:
                raise ValueError(f"{name!r} is not one of {', '.join(MEASURE_NAMES)}")
        return measures

    @field_validator("factors")
    @classmethod
    def _validate_factors(cls, factors: dict[str, list[str]]) -> dict[str, list[str]]:
        used_names = set(RESERVED_NAMES)
        for name, levels in factors.items():
            if not is_variable_name(name):
                raise ValueError(f"{name!r} can't name a factor: use letters, digits and _, a letter first")
            if normalize_header(name) in used_names:
                raise ValueError(f"{name!r} can't name a factor: the name is reserved or a factor's")
            used_names.add(normalize_header(name))
            if not levels or len(set(levels)) < len(levels):
                raise ValueError(f"the levels of {name} must be non-empty and unique, and are {levels}")
        return factors

    @model_validator(mode="after")
    def _validate_contrast(self) -> Self:
        if self.contrast is not None and len(self.factors.get(self.contrast, [])) < 2:
            raise ValueError(f"contrast: {self.contrast!r} is not a factor with two levels or more")
        return self


class _TextLoader(yaml.SafeLoader):
    """A loader that leaves scalars as text, to preserve the level 007 and the language `no`."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {  # type: ignore[misc]
        first_character: [(tag, pattern) for tag, pattern in resolvers if tag.endswith(":null")]
        for first_character, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }


def read_settings(path: Path) -> StudySettings:
    if not path.exists():
        raise GardenpathError(f"{path} is missing, and every study directory requires one")
    try:
        values = yaml.load(read_text(path), _TextLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise GardenpathError(f"{path}: {' '.join(str(error).split())}") from None
    return parse_settings({} if values is None else values, path)


def parse_settings(values: Any, path: Path) -> StudySettings:
    """Validate `values`, the parsed YAML, treating null as an absent key. Errors start with `path`."""
    if not isinstance(values, Mapping):
        raise GardenpathError(f"{path}: expected lines of `key: value`")
    fields = {key: value for key, value in values.items() if value is not None}
    # This comes first, because a newer format's keys would otherwise be reported as unknown.
    if str(fields.get("format", 1)) not in map(str, SUPPORTED_FORMATS):
        raise GardenpathError(
            f"{path}: format is {fields['format']!r}, and this gardenpath reads formats up to "
            f"{max(SUPPORTED_FORMATS)}. A newer format needs a newer gardenpath"
        )
    try:
        return StudySettings.model_validate(fields)
    except ValidationError as error:
        first_error = error.errors()[0]
        reason = "unknown key" if first_error["type"] == "extra_forbidden" else first_error["msg"]
        parts = [str(path), ".".join(map(str, first_error["loc"])), reason.removeprefix("Value error, ")]
        raise GardenpathError(" ".join(": ".join(filter(None, parts)).split())) from None
