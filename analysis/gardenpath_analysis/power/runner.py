"""Runs a power analysis in a repo. It reads the studies directly, so it needs no build."""

import contextlib
import sys
from dataclasses import replace
from pathlib import Path

import polars as pl

from gardenpath import layout
from gardenpath.params import read_params
from gardenpath.stages.build import load_database
from gardenpath.store.relations import open_database
from gardenpath.studies.read import read_study_by_name
from gardenpath.studies.relations import build_study_relations
from gardenpath_analysis.power.curve import write_power_curve
from gardenpath_analysis.power.estimation import estimate_power
from gardenpath_analysis.power.settings import PowerSettings


def run_power_analysis(settings: PowerSettings, repo_root: Path) -> pl.DataFrame:
    """Return the power table, write its curve to results/, and print the assumptions to stderr."""
    study_names = sorted({settings.study, settings.variances_from or settings.study})
    with contextlib.chdir(repo_root), open_database(threads=1) as db:
        studies = [read_study_by_name(layout.DATA, name) for name in study_names]
        load_database(db, replace(read_params(layout.PARAMS), entries=[]), build_study_relations(studies))
        rows, notes = estimate_power(db, settings)
    curve_path = repo_root / layout.RESULTS / f"power-{settings.study}.svg"
    write_power_curve(rows, curve_path)
    print(*notes, f"The curve is in {curve_path}", sep="\n", file=sys.stderr)
    return rows
