import importlib.metadata
import io
import re
import subprocess
import sys
from pathlib import Path

import duckdb
import polars as pl
import pytest
import typer

import gardenpath
from gardenpath.cli import app

ROOT = Path(__file__).parents[2]
COMMANDS = [name for name, command in typer.main.get_command(app).commands.items() if not command.hidden]


def run_cli(directory, *arguments):
    return subprocess.run(["gardenpath", *arguments], cwd=directory, capture_output=True, text=True)


@pytest.fixture
def repo(tmp_path):
    for name in ("dvc.yaml", "params.yaml"):
        (tmp_path / name).touch()
    (tmp_path / "results").mkdir()
    with duckdb.connect(tmp_path / "results/gardenpath.duckdb") as db:
        db.execute("CREATE TABLE words AS SELECT '=1+1' AS word, -2 AS value")
    return tmp_path


@pytest.mark.parametrize("command", COMMANDS)
def test_command_has_an_example_a_python_function_and_a_docs_entry(command):
    assert re.search(rf"Examples?:\s+gardenpath {command}", run_cli(ROOT, command, "--help").stdout)
    assert callable(getattr(gardenpath, command))
    assert f"| `gardenpath {command}" in (ROOT / "docs/interface.md").read_text()


def test_the_command_line_starts_without_heavy_libraries():
    code = (
        "import sys, gardenpath.cli; print({'polars', 'torch', 'duckdb', 'dvc', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_sql_pipes_csv_from_any_directory_of_the_repo(repo):
    assert (
        run_cli(repo / "results", "sql", "SELECT *, value FROM words").stdout
        == "word,value,value_1\n'=1+1,-2,-2\n"
    )
    assert run_cli(repo, "sql", "FROM words", "--output", "words.xlsx").returncode == 0
    assert pl.read_excel(repo / "words.xlsx").rows() == [("=1+1", -2)]


@pytest.mark.parametrize(
    ("query", "column"),
    [
        ("PIVOT words ON word USING sum(value); -- wide", "=1+1"),
        ("-- why\nEXPLAIN ANALYZE FROM words", "explain_key"),
        ("SHOW TABLES;", "name"),
        ("SUMMARIZE words", "column_name"),
        ("WITH é AS (SELECT ';' AS a) FROM é", "a"),
    ],
)
def test_read_only_statements_run(repo, query, column):
    assert gardenpath.sql(query, repo).columns[0] == column


def test_sql_opens_a_database_by_path_and_lists_its_main_relations(empty_database, tmp_path):
    relations = pl.read_csv(io.StringIO(run_cli(tmp_path, "sql", "--database", empty_database).stdout))
    assert 18 <= relations.height <= 24 and {"trials", "qa_results", "findings"} < set(relations["relation"])
    assert relations["description"].str.contains(r"^A .*\.$").all()
    assert "there is no file" in run_cli(tmp_path, "sql", "--database", "gone.duckdb").stderr


def test_the_version_is_the_installed_one(tmp_path):
    assert run_cli(tmp_path, "--version").stdout == f"gardenpath {importlib.metadata.version('gardenpath')}\n"


def test_types_that_polars_lacks_are_converted_to_text(repo):
    query = "SELECT INTERVAL 2 DAY, [INTERVAL 1 HOUR] AS a, '101'::BIT AS a, union_value(n := 7) AS b, 1 AS c"
    assert run_cli(repo, "sql", query).stdout.splitlines()[1] == "2 days,['01:00:00'],101,7,1"
    assert gardenpath.sql(query, repo).row(0) == ("2 days", "['01:00:00']", "101", "7", 1)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("DROP TABLE words", "queries only read"),
        ("COPY words TO 'copy.csv'", "queries only read"),
        ("/* look */ EXPLAIN ANALYZE COPY words TO 'copy.csv'", "queries only read"),
        ("EXPLAIN (ANALYZE) COPY words TO 'copy.csv'", "queries only read"),
        ("SELECT 'é;'; COPY words TO 'copy.csv'", "queries only read"),
        ("WITH done AS (COPY words TO 'copy.csv') SELECT 1", "COPY"),
        ("SELEC 1", "syntax error"),
        ("FROM wrods", "wrods does not exist"),
        ("SELECT word::INT FROM words", "Could not convert"),
    ],
)
def test_invalid_query_prints_one_line_and_changes_nothing(repo, query, reason):
    result = run_cli(repo, "sql", query)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout) == (1, "") and reason in line
    assert len(gardenpath.sql("FROM words", repo)) == 1 and not (repo / "copy.csv").exists()


def test_score_keeps_the_files_columns_as_text(tmp_path):
    (tmp_path / "items.csv").write_text("Item;Sentence;word\n007;Otters/swim fast.;NA\n")
    result = run_cli(tmp_path, "score", "items.csv", "--model", "distilbert/distilgpt2", "--region-mark", "/")
    scored = pl.read_csv(io.StringIO(result.stdout), infer_schema=False)
    assert scored.select("Item", "input_word", "word_index", "word").rows() == [
        ("007", "NA", "1", "Otters"),
        ("007", "NA", "2", "swim"),
        ("007", "NA", "3", "fast."),
    ]
    assert scored["surprisal_bits"].cast(float).min() > 0


def test_init_overwrites_nothing(repo):
    result = run_cli(repo, "init", ".")
    assert result.returncode == 1 and "already exists" in result.stderr
    assert (repo / "params.yaml").read_text() == ""


def test_unreachable_remote_stops_run_and_fetch(tmp_path):
    repo = gardenpath.init(tmp_path / "repo")
    subprocess.run(["dvc", "remote", "add", "--default", "lab", str(tmp_path / "gone")], cwd=repo, check=True)
    subprocess.run(["git", "add", "--all"], cwd=repo, check=True)
    subprocess.run(["git", "checkout-index", "--all", f"--prefix={tmp_path}/clone/"], cwd=repo, check=True)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path / "clone", check=True)
    for command in (["run"], ["fetch", "starter"]):
        result = run_cli(tmp_path / "clone", *command)
        assert result.returncode == 1 and "`dvc pull` failed" in result.stderr
    assert not list((tmp_path / "clone").glob("data/*"))
    assert (tmp_path / "clone/data.dvc").read_text() == (repo / "data.dvc").read_text()


def test_python_takes_a_file_name_or_a_pandas_frame_as_a_table(tmp_path):
    table = pl.DataFrame({"item": ["1"], "sentence": ["Otters swim."]})
    table.write_csv(tmp_path / "items.csv")
    for sentences in (str(tmp_path / "items.csv"), table.to_pandas()):
        assert gardenpath.score(sentences, model="distilbert/distilgpt2")["word"].to_list() == [
            "Otters",
            "swim.",
        ]
