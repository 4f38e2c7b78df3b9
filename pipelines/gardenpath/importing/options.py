"""The keyword options of `add`, and the subset of them that each stage receives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, TypedDict

from gardenpath.errors import GardenpathError

MS_PER_UNIT = {"s": 1000.0, "ms": 1.0, "us": 0.001}
CHOICES = {
    "kind": ("experimental", "filler", "practice"),
    "decimal": (".", ","),
    "unit": tuple(MS_PER_UNIT),
    "count_from": (0, 1),
    "people": ("new", "same"),
    "other_wording": ("same", "separate"),
    "repeats": ("first",),
}


class Options(TypedDict, total=False):
    """The keyword options of `add`. All are optional."""

    columns: Mapping[str, str]  # maps a role, such as item, to a column name or a SQL expression
    where: str | None  # a SQL condition that rows must satisfy
    keep: Sequence[str]  # columns to store as variables
    sheets: Sequence[str]  # sheets of a workbook, or tables of an R workspace
    wide: Sequence[str]  # columns that each contain one condition's sentence
    regions: Sequence[str]  # columns that each contain one region
    region_mark: str | None  # the separator of regions within a sentence
    critical_word: int | None  # counted from 1, or from -1 at the end
    critical_region: int | str | None  # counted in the same way, or a region's name
    factors: Sequence[str]  # columns, or names for the parts of conditions such as nps_amb
    contrast: str | None  # FACTOR, or FACTOR=FIRST,SECOND
    kind: str | None  # the default kind of a sentence
    kinds: Mapping[str, str]  # maps a label to the kind of the sentences that have it
    measure: str | None  # the measure of the `value` column
    unit: str | None  # the unit of times
    count_from: int | None  # the position of a sentence's first word
    answers: Mapping[str, str]  # maps a key or code to the answer that it encodes
    participant_from_file: bool  # whether a file's name is its participant's id
    people: str | None  # whether participants who may be in the study already are new or the same
    other_wording: str | None  # whether a trial with a different text is its item's sentence or a new item
    repeats: str | None  # which trial to store when many are repeated
    predictors: Sequence[str]  # columns of word-level values
    decimal: str | None  # the decimal separator
    title: str | None
    language: str | None
    replace: bool  # whether imported rows may overwrite stored rows
    dry_run: bool


# A field of the classes below is the option of the same name, or another of these classes.
@dataclass(frozen=True)
class ReaderOptions:
    sheets: Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    wide: Sequence[str] = ()
    regions: Sequence[str] = ()


@dataclass(frozen=True)
class ReshapingOptions:
    where: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    factors: Sequence[str] = ()
    keep: Sequence[str] = ()


@dataclass(frozen=True)
class MappingOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    wide: Sequence[str] = ()
    regions: Sequence[str] = ()
    predictors: Sequence[str] = ()
    factors: Sequence[str] = ()
    keep: Sequence[str] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    participant_from_file: bool = False


@dataclass(frozen=True)
class ItemOptions:
    wide: Sequence[str] = ()
    regions: Sequence[str] = ()
    region_mark: str | None = None
    critical_word: int | None = None
    critical_region: int | str | None = None
    factors: Sequence[str] = ()
    kind: str | None = None


@dataclass(frozen=True)
class TrialOptions:
    items: ItemOptions
    count_from: int | None = None
    other_wording: str | None = None


@dataclass(frozen=True)
class ValueOptions:
    columns: Mapping[str, str] = field(default_factory=dict)
    measure: str | None = None
    unit: str | None = None
    decimal: str | None = None


@dataclass(frozen=True)
class SettingsOptions:
    contrast: str | None = None
    title: str | None = None
    language: str | None = None


@dataclass(frozen=True)
class NormalizationOptions:
    trials: TrialOptions
    values: ValueOptions
    settings: SettingsOptions
    answers: Mapping[str, str] = field(default_factory=dict)
    keep: Sequence[str] = ()
    people: str | None = None
    repeats: str | None = None
    replace: bool = False


@dataclass(frozen=True)
class MergeOptions:
    dry_run: bool = False


@dataclass(frozen=True)
class StageOptions:
    readers: ReaderOptions
    reshaping: ReshapingOptions
    mapping: MappingOptions
    normalization: NormalizationOptions
    merge: MergeOptions


def parse_options(options: Options) -> StageOptions:
    """Validate `options`, and distribute them among the stages."""
    if unknown_names := sorted(options.keys() - Options.__annotations__.keys()):
        raise TypeError(f"add() has no option {unknown_names[0]!r}")
    if options.get("critical_word") is not None and options.get("critical_region") is not None:
        raise GardenpathError("pass --critical-word or --critical-region, not both")
    for name, value in [*options.items(), *(("kind", kind) for kind in options.get("kinds", {}).values())]:
        if name in CHOICES and value not in (None, *CHOICES[name]):
            choices = " or ".join(map(str, CHOICES[name]))
            raise GardenpathError(f"--{name.replace('_', '-')} is {value!r}; it must be {choices}")
    if (mark := options.get("region_mark")) is not None and not mark.strip():
        raise GardenpathError(f"--region-mark is {mark!r}; it must be a visible character, such as /")
    return _select_options(StageOptions, options)


def _select_options(options_class: Any, options: Mapping[str, object]) -> Any:
    values = {}
    for option in fields(options_class):
        if is_dataclass(option.type):
            values[option.name] = _select_options(option.type, options)
        elif options.get(option.name) is not None:
            values[option.name] = options[option.name]
    return options_class(**values)
