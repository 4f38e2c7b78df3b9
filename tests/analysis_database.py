"""Fills a database with synthetic rows, and runs the analyses on them."""

import json
from pathlib import Path

import polars as pl

from gardenpath.store.relations import insert_rows
from gardenpath.store.schema import Schema
from gardenpath.studies.relations import build_study_relations
from gardenpath.studies.write import build_study
from gardenpath_analysis.database import AnalysisParams
from gardenpath_analysis.design.findings import create_findings
from gardenpath_analysis.registry import list_analyses

SQL_DIRECTORY = Path(__file__).parents[1] / "sql"
PARAMS = AnalysisParams(
    bootstrap_samples=300,
    calibration_study="stories",
    reference_model="gpt2",
    mixed_model_predictors=["surprisal"],
)
VALUE_UNITS = {"surprisal": "bits", "reanalysis": "arcs"}
READING_ANALYSES = (
    "correlations constructions milliseconds leaderboard syntaxgym norming predictor_models design_models"
)


class AnalysisDatabase:
    """Wraps a DuckDB connection. All its values are synthetic: none comes from a participant or a model."""

    def __init__(self, db):
        self.db = db

    @staticmethod
    def build_study(name, settings, **tables):
        frames = {table: pl.DataFrame(rows, infer_schema_length=None) for table, rows in tables.items()}
        return build_study(Path(name), settings, frames)

    def load_studies(self, *studies):
        for table, rows in build_study_relations(studies).items():
            insert_rows(self.db, table, rows)
        self.add_predictor("word_count", lambda word: 1, kind="baseline")
        self.add_predictor("word_length", lambda word: len(word["word"]), kind="baseline")

    def add_predictor(self, name, compute_value, kind="model", **columns):
        """Insert a predictor with its value on each word, and return its predictor_id.

        `compute_value` takes a row of `words` joined to `sentences`, and returns None for a missing value.
        `columns` overrides the row of `predictors`.
        """
        predictor_id = self.fetch_value("SELECT count(*) + 1 FROM predictors")
        if kind == "model":
            columns = {"stage": name, "value_unit": VALUE_UNITS.get(name)} | columns
        self.add_rows(
            "predictors",
            {"predictor_id": predictor_id, "predictor": name, "kind": kind, "label": name} | columns,
        )
        words = self.fetch_rows(
            "FROM words JOIN sentences USING (sentence_id) ORDER BY sentence_id, word_index"
        )
        values = [(word["sentence_id"], word["word_index"], compute_value(word)) for word in words]
        schema = {"sentence_id": pl.Int32, "word_index": pl.Int32, "value": pl.Float64}
        rows = pl.DataFrame(values, schema=schema, orient="row").drop_nulls()
        insert_rows(self.db, "word_predictors", rows.with_columns(predictor_id=predictor_id))
        return predictor_id

    def add_provenance(self, entry, revision="r", revision_order=1, stage="signalling_fraction", **settings):
        row = dict.fromkeys(["model", "commit", "precision", "device"], "synthetic")
        row |= {"entry": entry, "revision": revision, "revision_order": revision_order, "stage": stage}
        row["entry_order"] = self.fetch_value("SELECT count(DISTINCT entry) FROM provenance") + 1
        if existing_rows := self.fetch_rows(f"SELECT entry_order FROM provenance WHERE entry = '{entry}'"):
            row |= existing_rows[0]
        defaults = {"completions": 50, "fill": "independent", "full_stop": True, "seed": 0}
        row |= {"library_versions": "{}", "settings": json.dumps(defaults | settings)}
        self.add_rows("provenance", row)

    def add_rows(self, table, *rows):
        insert_rows(self.db, table, pl.DataFrame(list(rows), infer_schema_length=None))

    def run_analyses(self, names=READING_ANALYSES, **overrides):
        """Run the space-separated `names` in that order, with `overrides` applied to PARAMS."""
        params = PARAMS.model_copy(update=overrides)
        self.db.execute("DELETE FROM reading_settings")
        self.add_rows("reading_settings", params.model_dump(include={"region_aggregate", "reference_model"}))
        analyses = {analysis.name: analysis for analysis in list_analyses()}
        for name in names.split():
            analyses[name].run(self.db, params)

    def create_wide_views(self):
        """Create the pivoted views. Call it after loading, as a build does: their columns depend on rows."""
        for name in ("segment_features", "trial_features", "trials"):
            Schema(list(SQL_DIRECTORY.rglob(f"{name}.sql")), {}).create_pending_relations(self.db)

    def list_design_findings(self, study):
        """Return the (claim, figures) of each design finding about `study`."""
        return [
            (finding.claim, finding.figures)
            for finding in create_findings(self.db)
            if finding.section == f"study-{study}"
        ]

    def fetch_rows(self, sql):
        return self.db.sql(sql).pl().to_dicts()

    def fetch_row(self, sql):
        (row,) = self.fetch_rows(sql)
        return row

    def fetch_value(self, sql):
        (value,) = self.fetch_row(sql).values()
        return value

    def fetch_mapping(self, sql):
        return dict(self.db.sql(sql).fetchall())
