"""Study titles. The page displays a study's title; queries and exported rows use its directory name."""

import polars as pl

from gardenpath_analysis.database import Database
from gardenpath_analysis.queries import load_query


def read_study_titles(db: Database) -> dict[str, str]:
    """Map each study's name to its title. A title that several studies have gets the name appended."""
    return dict(db.sql(load_query("report/study_titles")).fetchall())


def substitute_titles(rows: pl.DataFrame, titles: dict[str, str]) -> pl.DataFrame:
    """Replace the names in the text column `study` with their `titles`, if `rows` has that column."""
    has_study_names = rows.schema.get("study") == pl.String
    return rows.with_columns(pl.col("study").replace(titles)) if has_study_names else rows
