import re
from pathlib import Path

import polars as pl
import pytest

from gardenpath.user_files import list_active_files
from gardenpath_analysis.report import dictionary

DOCS_DIRECTORY = Path(__file__).parents[2] / "docs"
COOKBOOK_QUERIES = re.findall(
    r"^## (.+?)\n.*?```sql\n(.*?)```",
    (DOCS_DIRECTORY / "sql-cookbook.md").read_text(encoding="utf-8"),
    re.S | re.M,
)


def test_every_relation_and_column_has_a_comment(analysis_db):
    columns = dictionary.read_column_comments(analysis_db.db)
    assert set(columns["relation"]) == {path.stem for path in list_active_files(".sql")}
    undocumented_columns = columns.filter((pl.col("summary") == "") | (pl.col("comment") == ""))
    assert undocumented_columns["relation", "column_name"].rows() == []


def test_data_dictionary_is_current(analysis_db):
    committed_text = (DOCS_DIRECTORY / "data-dictionary.md").read_text(encoding="utf-8")
    # Asserting a boolean keeps pytest from computing a diff of the two long texts.
    is_current = committed_text == dictionary.render_dictionary(analysis_db.db)
    assert is_current, "docs/data-dictionary.md is out of date; run `make docs`"


@pytest.mark.parametrize("sql", [pytest.param(sql, id=title) for title, sql in COOKBOOK_QUERIES])
def test_cookbook_query_returns_rows(analyzed_db, sql):
    assert analyzed_db.db.execute(sql).fetchall()
