"""Stores each mixed model in the database with its rows, so that it can be refitted elsewhere."""

import json
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath.studies.plan import Engine
from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.stats.mixed_model import MixedModelFit, select_complete_rows
from gardenpath_analysis.stats.parallel_fitting import FitRequest, fit_models

MIXED_MODEL_TABLES = ("mixed_models", "mixed_model_terms", "mixed_model_variances", "mixed_model_columns")
# The columns of `mixed_model_columns`, of which one holds a variable's values.
VALUE_COLUMNS = ("numbers", "integers", "texts")


def fit_and_store_models(
    db: Database, requests: Sequence[FitRequest], params: AnalysisParams
) -> list[tuple[int, MixedModelFit]]:
    """Fit each of `requests` with its study's engine, store it, and return its fit_id and fit."""
    study_engines = _read_study_engines(db)
    requests = [
        replace(request, engine=study_engines.get(request.study, params.engine)) for request in requests
    ]
    fits = fit_models(requests, params.fit_cache_directory)
    return [(store_fit(db, request, fit), fit) for request, fit in zip(requests, fits, strict=True)]


def store_fit(db: Database, request: FitRequest, fit: MixedModelFit) -> int:
    """Insert `fit` into `mixed_models` and the tables of terms, variances and columns. Return its fit_id."""
    fit_id = db.sql("SELECT coalesce(max(fit_id), 0) + 1 FROM mixed_models").fetchall()[0][0]
    record = vars(fit) | {
        "fit_id": fit_id,
        "study": request.study,
        "analysis": request.analysis,
        "name": request.name,
        "about": json.dumps(request.about or {}, ensure_ascii=False),
        "simplifications": "; ".join(fit.simplifications) or None,
    }
    summary = {name: record[name] for name in db.table("mixed_models").columns}
    insert_rows(db, "mixed_models", pl.DataFrame([summary]))
    insert_rows(db, "mixed_model_terms", pl.concat([fit.terms, fit.contrasts]).with_columns(fit_id=fit_id))
    insert_rows(db, "mixed_model_variances", fit.variances.with_columns(fit_id=fit_id))
    if fit.failure is None:
        rows = select_complete_rows(request.rows, fit.formula_asked)
        columns = pl.concat(map(_pack_column, rows), how="diagonal_relaxed").with_row_index("position", 1)
        insert_rows(db, "mixed_model_columns", columns.with_columns(fit_id=fit_id))
    return fit_id


def read_model_rows(db: Database, fit_id: int) -> pl.DataFrame:
    """Return the rows that a model was fitted to, with a column for each variable of its formula."""
    columns = run_query(db, "FROM mixed_model_columns WHERE fit_id = ? ORDER BY position", fit_id)
    return pl.DataFrame(
        {
            name: columns[value_column][index]
            for index, name in enumerate(columns["variable"])
            for value_column in VALUE_COLUMNS
            if columns[value_column][index] is not None
        }
    )


def _read_study_engines(db: Database) -> dict[str, Engine]:
    """Return the engine of each study whose plan overrides params.yaml, which "auto" does not."""
    engines = db.sql("SELECT study, analysis ->> 'engine' FROM studies").fetchall()
    return {study: engine for study, engine in engines if engine not in (None, "auto")}


def _pack_column(column: pl.Series) -> pl.DataFrame:
    """Return `column` as one row of `mixed_model_columns`."""
    if column.dtype.is_float():
        value_column = "numbers"
    elif column.dtype.is_integer():
        value_column = "integers"
    else:
        value_column, column = "texts", column.cast(pl.String)
    return pl.DataFrame({"variable": column.name, value_column: column.implode()})
