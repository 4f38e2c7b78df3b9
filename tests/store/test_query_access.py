"""The file access of queries on a repo's database and on an untrusted database file."""

import duckdb
import pytest

import gardenpath


@pytest.fixture
def untrusted_database(tmp_path):
    """A database whose view and macro read a local file."""
    (private_file := tmp_path / "private.csv").write_text("secret\nvalue\n")
    with duckdb.connect(path := tmp_path / "received.duckdb") as db:
        db.execute(f"""
            CREATE TABLE words AS SELECT 'otters' AS word;
            CREATE VIEW file_view AS FROM read_csv('{private_file}');
            CREATE MACRO read_file() AS TABLE FROM read_text('{private_file}');
        """)
    return path


@pytest.mark.parametrize("query", ["FROM file_view", "FROM read_file()"])
def test_untrusted_database_cannot_read_local_files(untrusted_database, query):
    assert gardenpath.sql("FROM words", database=untrusted_database).item() == "otters"
    with pytest.raises(gardenpath.GardenpathError, match="disabled by configuration"):
        gardenpath.sql(query, database=untrusted_database)


def test_external_access_cannot_be_enabled_again(untrusted_database):
    with gardenpath.connect(database=untrusted_database) as db, pytest.raises(duckdb.Error, match="locked"):
        db.execute("SET enable_external_access = true")


def test_repo_database_reads_local_files_and_installs_no_extension(untrusted_database, tmp_path):
    for name in ("dvc.yaml", "params.yaml"):
        (tmp_path / name).touch()
    (tmp_path / "results").mkdir()
    untrusted_database.rename(tmp_path / "results/gardenpath.duckdb")
    assert gardenpath.sql("FROM file_view", tmp_path).item() == "value"
    assert gardenpath.sql("SELECT current_setting('autoinstall_known_extensions')", tmp_path).item() is False
