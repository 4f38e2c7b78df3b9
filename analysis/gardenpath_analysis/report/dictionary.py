"""Renders the data dictionary from a database's comments. Run as a module, it prints that of sql/."""

import duckdb
import polars as pl

from gardenpath.stages.schema import load_schema
from gardenpath_analysis.database import Database, iterate_groups, run_query
from gardenpath_analysis.queries import load_query

INTRODUCTION = """\
# Data dictionary

The tables and views of `results/gardenpath.duckdb`. Most questions need only the main ones, which come first.
The text is also in the database, as comments:
`SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'qa_results'`.

This page is generated. Edit the comments in `sql/`, then run `make docs`.
"""


def read_column_comments(db: Database) -> pl.DataFrame:
    """Return a row for each column of each relation. A missing comment is an empty string."""
    return run_query(db, load_query("report/column_comments")).fill_null("")


def render_dictionary(db: Database) -> str:
    """Return the text of docs/data-dictionary.md."""
    table_of_contents, entries = [], []
    for key, topic_columns in iterate_groups(read_column_comments(db), "topic"):
        links = (f"[{name}](#{name})" for name in topic_columns["relation"].unique(maintain_order=True))
        table_of_contents.append(f"**{key['topic']}:** {', '.join(links)}\n")
        entries.append(f"## {key['topic']}\n")
        for relation, columns in iterate_groups(topic_columns, "relation", "summary"):
            entries.append(_render_relation(relation["relation"], relation["summary"], columns))
    return "\n".join([INTRODUCTION, *table_of_contents, *entries])


def _render_relation(relation: str, summary: str, columns: pl.DataFrame) -> str:
    lines = [f"### {relation}", "", summary, "", "| Column | Type | Meaning |", "| --- | --- | --- |"]
    for name, data_type, comment in columns["column_name", "data_type", "comment"].rows():
        escaped_comment = comment.replace("|", "\\|")
        lines.append(f"| `{name}` | {data_type} | {escaped_comment} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    with duckdb.connect() as connection:
        load_schema().create_pending_relations(connection)
        print(render_dictionary(connection), end="")
