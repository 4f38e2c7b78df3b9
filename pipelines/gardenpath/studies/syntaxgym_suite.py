"""The parser of SyntaxGym test suites in JSON."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pydantic import BaseModel, Field, ValidationError

from gardenpath.errors import GardenpathError
from gardenpath.studies import formulas
from gardenpath.studies.table_files import read_text
from gardenpath.text import REGION_MARK

MAX_REGIONS = 1_000


class _Region(BaseModel, coerce_numbers_to_str=True):
    region_number: int = Field(ge=1, le=MAX_REGIONS)
    content: str | None


class _Condition(BaseModel):
    condition_name: str
    regions: list[_Region] = Field(min_length=1)


class _Item(BaseModel, coerce_numbers_to_str=True):
    item_number: str
    conditions: list[_Condition] = Field(min_length=1)


class _Prediction(BaseModel):
    formula: str


class _Meta(BaseModel):
    name: str | None = None
    metric: str | list[str] = "sum"


class _SuiteFile(BaseModel):
    meta: _Meta = _Meta()
    predictions: list[_Prediction | str] = []
    items: list[_Item] = Field(min_length=1)


@dataclass(frozen=True)
class Suite:
    """Tables in the study format, as text."""

    name: str
    sentences: pl.DataFrame  # item, condition, sentence, suite, critical_region
    predictions: pl.DataFrame  # suite, formula


def read_suite(path: Path) -> Suite:
    """Read a suite. If its formulas reference only one region, that is the critical region."""
    suite = _parse_file(path)
    name = " ".join((suite.meta.name or "").split()) or path.stem
    formula_texts = [entry if isinstance(entry, str) else entry.formula for entry in suite.predictions]
    references = []
    for number, formula in enumerate(formula_texts, 1):
        try:
            references += formulas.list_references(formula)
        except GardenpathError as error:
            raise GardenpathError(f"{path}, prediction {number}: {error}") from None
    referenced_regions = {region for region, _ in references}
    critical_region = referenced_regions.pop() if len(referenced_regions) == 1 else None

    rows = []
    for item in suite.items:
        location = f"{path}, item {item.item_number}"
        regions = {
            condition.condition_name: _list_regions(condition, location) for condition in item.conditions
        }
        if len(regions) < len(item.conditions):
            raise GardenpathError(f"{location}: a condition occurs twice")
        for region, condition in references:
            if len(regions.get(condition, ())) < (region or 1):
                raise GardenpathError(
                    f"{location}: has no ({region or '*'};%{condition}%), which a formula references"
                )
        for condition, texts in regions.items():
            has_critical_text = critical_region and any(texts[critical_region - 1 : critical_region])
            mark = str(critical_region) if has_critical_text else None
            rows.append((f"{name}-{item.item_number}", condition, REGION_MARK.join(texts), name, mark))
    schema = dict.fromkeys(["item", "condition", "sentence", "suite", "critical_region"], pl.String)
    predictions = pl.DataFrame({"suite": [name] * len(formula_texts), "formula": formula_texts})
    return Suite(name, pl.DataFrame(rows, schema=schema, orient="row"), predictions.cast(pl.String))


def _parse_file(path: Path) -> _SuiteFile:
    try:
        suite = _SuiteFile.model_validate_json(read_text(path))
    except ValidationError as error:
        first_error = error.errors()[0]
        json_path = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in first_error["loc"]
        )
        location = f"{path}, at {json_path.lstrip('.')}" if json_path else path
        raise GardenpathError(f"{location}: {first_error['msg']}") from None
    if suite.meta.metric not in ("sum", ["sum"]):
        raise GardenpathError(f"{path}: the metric is {suite.meta.metric!r}, but only 'sum' is supported")
    return suite


def _list_regions(condition: _Condition, item_location: str) -> list[str]:
    """Return the texts in order of region number. An omitted number is an empty region."""
    location = f"{item_location}, {condition.condition_name}"
    texts = {region.region_number: " ".join((region.content or "").split()) for region in condition.regions}
    if len(texts) < len(condition.regions):
        raise GardenpathError(f"{location}: a region number occurs twice")
    if any(REGION_MARK in text for text in texts.values()):
        raise GardenpathError(
            f"{location}: a region contains {REGION_MARK}, which is reserved as the region mark"
        )
    return [texts.get(number, "") for number in range(1, max(texts) + 1)]
