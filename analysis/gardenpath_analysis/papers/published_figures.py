"""Stores each paper's published figures and verdict rules, from its YAML file, with the computed values."""

from pathlib import Path
from typing import Literal, Self

import polars as pl
import yaml
from pydantic import BaseModel, NonNegativeFloat, ValidationError, model_validator

from gardenpath.errors import GardenpathError
from gardenpath.store.relations import insert_rows, quote_name
from gardenpath.user_files import list_active_files
from gardenpath_analysis.analysis import Analysis
from gardenpath_analysis.database import AnalysisParams, Database, Record, run_query
from gardenpath_analysis.papers.findings import create_findings
from gardenpath_analysis.papers.section import build_section
from gardenpath_analysis.queries import load_query

PAPER_FILE_PATTERNS = ("*analysis/papers/*/*.yaml", "analysis/published/*.yaml")
REQUIRED_FIELDS_BY_RULE = {
    "within": ("published", "tolerance"),
    "same_sign": ("published",),
    "below": ("bound",),
    "above": ("bound",),
}


class Figure(BaseModel, extra="forbid"):
    """A published figure or claim. sql/papers/tables/published_figures.sql describes the fields."""

    claim: str
    published: float | None = None
    rule: Literal["within", "same_sign", "below", "above"] = "within"
    tolerance: NonNegativeFloat | None = None
    bound: float | None = None
    needs: str | None = None
    not_testable: str | None = None
    if_differs: str | None = None

    @model_validator(mode="after")
    def _validate_required_fields(self) -> Self:
        missing_fields = [name for name in REQUIRED_FIELDS_BY_RULE[self.rule] if getattr(self, name) is None]
        if missing_fields and not self.not_testable:
            raise ValueError(f"rule '{self.rule}' requires the field '{missing_fields[0]}'")
        return self


class PaperFile(BaseModel):
    """A paper's YAML file. Other top-level keys are ignored, so that they can hold YAML anchors."""

    paper: str
    figures: dict[str, Figure]


def store_published_figures(db: Database, params: AnalysisParams) -> None:
    paths = [path for path in list_active_files(".yaml") if any(map(path.match, PAPER_FILE_PATTERNS))]
    store_paper_files(db, paths)


def store_paper_files(db: Database, paths: list[Path]) -> None:
    """Fill `published_figures` from the YAML files at `paths`, in the order of their file names."""
    computed_figures = _read_computed_figures(db)
    rows: dict[str, Record] = {}
    for path in sorted(paths, key=lambda path: path.name):
        paper_file = _read_paper_file(path)
        for figure_id, figure in paper_file.figures.items():
            if figure_id in rows:
                other_paper = rows[figure_id]["paper"]
                raise GardenpathError(
                    f"{path}: figures.{figure_id}: duplicate figure id; '{other_paper}' already defines it"
                )
            rows[figure_id] = {
                "figure": figure_id,
                "figure_order": len(rows) + 1,
                "paper": paper_file.paper,
                **dict(figure),
                **computed_figures.get(figure_id, {}),
            }
    insert_rows(db, "published_figures", pl.DataFrame(list(rows.values()), infer_schema_length=None))


def _read_computed_figures(db: Database) -> dict[str, Record]:
    """Return the columns `ours` and `basis` by figure id, from every view named *_figures."""
    return {
        row["figure"]: {"ours": row["ours"], "basis": row.get("basis")}
        for view_name in run_query(db, load_query("papers/figure_views"))["table_name"]
        for row in run_query(db, f"FROM {quote_name(view_name)}").fill_nan(None).to_dicts()
    }


def _read_paper_file(path: Path) -> PaperFile:
    try:
        return PaperFile.model_validate(yaml.safe_load(path.read_text(encoding="utf-8")))
    except yaml.YAMLError as error:
        raise GardenpathError(f"{path}: {' '.join(str(error).split())}") from error
    except ValidationError as error:
        first_error = error.errors()[0]
        key_path = ".".join(map(str, first_error["loc"]))
        raise GardenpathError(f"{path}: {key_path}: {first_error['msg']}") from error


ANALYSIS = Analysis(
    name="published_figures",
    # A repo can add views named *_figures, so the relations that `run` reads are not known in advance.
    reads=None,
    writes=["published_figures"],
    run=store_published_figures,
    findings=create_findings,
    section=build_section,
)
