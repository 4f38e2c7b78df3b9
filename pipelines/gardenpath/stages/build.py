"""The last stage: loads studies and results, creates the views, and runs the analysis and the report."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
import polars as pl

from gardenpath import layout
from gardenpath.errors import GardenpathError, report_user_code_errors, summarize_error
from gardenpath.params import AnalysisSettings, Params, read_params
from gardenpath.stages.build_record import compute_build_key, record_build
from gardenpath.stages.load_measures import load_measures
from gardenpath.stages.load_predictors import load_predictors
from gardenpath.stages.schema import load_schema
from gardenpath.stages.study_tables import read_study_tables
from gardenpath.store.database import rebuild_database
from gardenpath.store.relations import insert_rows
from gardenpath.store.shards import Tables
from gardenpath.user_files import UserFile, list_user_files


def build_results(run_analyses: Callable[[duckdb.DuckDBPyConnection, AnalysisSettings, Path], None]) -> None:
    """Rebuild the database and the report. `run_analyses` fills the former, and writes the latter."""
    build_key, user_files = compute_build_key(), list_user_files()
    params = read_params(layout.PARAMS)
    relations = read_study_tables(params)
    with rebuild_database(layout.DATABASE, layout.SCRATCH / "build") as (db, output_directory):
        with (
            _report_overrides_on_error(user_files),
            report_user_code_errors(file.path for file in user_files),
        ):
            load_database(db, params, relations)
            run_analyses(db, params.analysis, output_directory)
        # If the inputs changed during the build, DVC would record the new ones as if they had been built.
        if compute_build_key() != build_key:
            raise GardenpathError(
                "the studies, settings or your own files changed during the build; run again"
            )
    record_build(build_key)


def load_database(db: duckdb.DuckDBPyConnection, params: Params, relations: Tables) -> None:
    """Create every relation in `db`, and load `relations` and the models' results."""
    schema = load_schema()
    schema.create_tables(db)
    for table, rows in relations.items():
        insert_rows(db, table, rows)
    settings = params.analysis.model_dump(include={"region_aggregate", "reference_model"})
    insert_rows(db, "reading_settings", pl.DataFrame([settings]))
    insert_rows(db, "own_files", _tabulate_user_files(list_user_files()))
    load_measures(db, params, relations)
    load_predictors(db, params)
    schema.create_pending_relations(db)


def _tabulate_user_files(user_files: list[UserFile]) -> pl.DataFrame:
    return pl.DataFrame(
        [{"file": file.name.as_posix(), "replaces_built_in": bool(file.overrides)} for file in user_files]
    )


@contextmanager
def _report_overrides_on_error(user_files: list[UserFile]) -> Iterator[None]:
    """Add the overriding files to any error, since an outdated one can break any part of the analysis."""
    try:
        yield
    except Exception as error:
        if not (overrides := [str(file.name) for file in user_files if file.overrides]):
            raise
        reason = error if isinstance(error, GardenpathError) else summarize_error(error)
        raise GardenpathError(
            f"{reason} (This repo replaces built-in files, which may not fit this version: "
            f"{', '.join(overrides)}. Move one out of the repo to use the built-in one.)"
        ) from error
