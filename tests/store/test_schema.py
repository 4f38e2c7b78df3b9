"""Creating relations from .sql files."""

import duckdb
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.store.schema import Schema


def create_relations(directory, **sources):
    for name, source in sources.items():
        (directory / f"{name}.sql").write_text(source)
    db = duckdb.connect()
    Schema(list(directory.glob("*.sql")), {}).create_pending_relations(db)
    return db


def test_relation_is_created_after_dependencies_and_inherits_comments(tmp_path):
    db = create_relations(
        tmp_path, a="CREATE MACRO m() AS 1; CREATE VIEW a AS FROM z", z="-- Z.\n-- n: A count.\nSELECT 1 AS n"
    )
    assert db.sql("SELECT comment FROM duckdb_columns() WHERE table_name = 'a'").fetchall() == [("A count.",)]


@pytest.mark.parametrize(
    ("dependency_sql", "expected"),
    [("FROM missing_table", r"z\.sql: .*missing_table"), ("FROM a", "circular dependency")],
)
def test_error_names_root_failure(tmp_path, dependency_sql, expected):
    with pytest.raises(GardenpathError, match=expected):
        create_relations(tmp_path, a="FROM z", z=dependency_sql)


def test_no_stored_view_calls_if_which_duckdb_1_lacks_as_a_function(db):
    calls_if = r"regexp_matches(sql, '\b\"?if\"?\(', 'i')"
    db.execute("CREATE VIEW example AS SELECT if(TRUE, 1, 2)")
    assert db.sql(f"SELECT view_name FROM duckdb_views() WHERE NOT internal AND {calls_if}").fetchall() == [
        ("example",)
    ]
