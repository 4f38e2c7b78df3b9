"""A rebuild is atomic, and preserves user-defined objects."""

from pathlib import Path

import duckdb
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.store.database import rebuild_database

BUILD_SQL = """
    CREATE TABLE built_relations (relation VARCHAR);
    CREATE TABLE words (n INT);
    CREATE MACRO built_in_macro() AS {}
"""
USER_SQL = """
    CREATE SCHEMA user_schema; CREATE SEQUENCE ids START 5; CREATE MACRO twice(x) AS 2 * x;
    CREATE TABLE user_schema.participants (
        id INT PRIMARY KEY DEFAULT nextval('ids'), age INT CHECK (age > 0), next AS (age + 1)
    );
    CREATE TABLE user_schema.notes (
        id INT REFERENCES user_schema.participants (id), note VARCHAR DEFAULT 'none'
    );
    INSERT INTO user_schema.participants (age) VALUES (30);
    INSERT INTO user_schema.notes (id) VALUES (5);
    COMMENT ON COLUMN user_schema.notes.note IS 'free text';
    CREATE VIEW doubled AS SELECT twice(n) AS n FROM words
"""


def rebuild_with_value(path, value, extra_sql=""):
    with rebuild_database(path, path.parent / "staging") as (db, _):
        db.execute(f"{BUILD_SQL.format(value)}; INSERT INTO words VALUES ({value}); {extra_sql}")


def test_rebuild_preserves_user_macros_keys_defaults_and_comments(tmp_path):
    rebuild_with_value(path := tmp_path / "analysis.duckdb", 1)
    with duckdb.connect(path) as db:
        db.execute(USER_SQL)
    for value in (2, 3):
        rebuild_with_value(path, value)
    with duckdb.connect(path) as db:
        db.execute("INSERT INTO user_schema.participants (age) VALUES (40)")
        db.execute("INSERT INTO user_schema.notes (id) VALUES (6)")
        rows = db.sql(
            "FROM user_schema.participants JOIN user_schema.notes USING (id) ORDER BY id"
        ).fetchall()
        assert rows == [(5, 30, 31, "none"), (6, 40, 41, "none")]
        assert db.sql("SELECT n, built_in_macro() FROM doubled").fetchall() == [(6, 3)]
        assert db.sql("SELECT comment FROM duckdb_columns() WHERE column_name = 'note'").fetchall() == [
            ("free text",)
        ]
        for invalid_insert in (
            "participants (id, age) VALUES (5, 1)",
            "participants (age) VALUES (0)",
            "notes (id) VALUES (99)",
        ):
            with pytest.raises(duckdb.ConstraintException):
                db.execute(f"INSERT INTO user_schema.{invalid_insert}")


def test_name_collision_aborts_rebuild_and_preserves_user_view(tmp_path):
    rebuild_with_value(path := tmp_path / "analysis.duckdb", 1)
    with duckdb.connect(path) as db:
        db.execute("CREATE VIEW Trials AS SELECT 'user' AS owner")
    with pytest.raises(GardenpathError, match="user-defined view named Trials"):
        rebuild_with_value(path, 2, "CREATE TABLE trials (n INT)")
    with duckdb.connect(path) as db:
        assert db.sql("FROM trials").fetchall() == [("user",)]


def test_other_outputs_are_replaced_only_if_rebuild_succeeds(tmp_path):
    def rebuild_with_export(name, sql):
        with rebuild_database(tmp_path / "analysis.duckdb", tmp_path / "staging") as (db, output_directory):
            (output_directory / "exports").mkdir()
            (output_directory / "exports" / name).touch()
            db.execute(sql)

    for name in ("old", "new"):
        rebuild_with_export(name, BUILD_SQL.format(1))
    with pytest.raises(duckdb.CatalogException):
        rebuild_with_export("failed", "FROM missing_table")
    assert [path.name for path in (tmp_path / "exports").iterdir()] == ["new"]


def test_output_directory_is_restored_if_its_replacement_fails(tmp_path, monkeypatch):
    def raise_error(path, target):
        raise PermissionError(target)

    (tmp_path / "exports").mkdir()
    (tmp_path / "exports/old").touch()
    monkeypatch.setattr(Path, "replace", raise_error)
    with (
        pytest.raises(PermissionError, match="exports"),
        rebuild_database(tmp_path / "gardenpath.duckdb", tmp_path / "staging") as (db, output_directory),
    ):
        db.execute(BUILD_SQL.format(1))
        (output_directory / "exports").mkdir()
    assert {path.name for path in tmp_path.rglob("*")} == {"exports", "old", "staging"}
