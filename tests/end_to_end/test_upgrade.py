"""Repos that each release really created and ran, opened with the current code."""

import os
import re
import subprocess
from pathlib import Path

import duckdb
import pytest
from polars.testing import assert_frame_equal

import gardenpath

ROOT = Path(__file__).parents[2]
PLUGIN = """
from {module} import {function} as run_query

def run(db, params):
    values = [run_query(db, "FROM words").height, params["seed"]]
    db.execute("CREATE TABLE counted AS SELECT ? AS n, ? AS seed", values)
"""
USER_STAGE = """\
  # my own stage
  mine:
    cmd: cp results/report.html mine.html
    deps: [results/report.html]
    outs: [mine.html]
"""
RELATIONS = ["word_surprisals", "construction_contrasts", "counted", "my_words", "notes", "predictor_effects"]


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def read_relations(repo):
    return {name: gardenpath.sql(f"FROM {name} ORDER BY ALL", repo) for name in RELATIONS}


def list_stages_run(log):
    return re.findall(r"Running stage '(.+)'", log)


@pytest.mark.parametrize(
    ("release", "module"),
    [
        pytest.param("e49d974", "analysis.reading.database", marks=pytest.mark.slow),
        ("5e5e797", "analysis.database"),
        ("8702fef", "analysis.database"),
    ],
)
def test_released_repo_migrates_without_rerunning_a_model(shell, tmp_path, release, module):
    archive = subprocess.run(["git", "archive", release], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("needs the project's git history")
    (released_code := tmp_path / "released").mkdir()
    subprocess.run(["tar", "-x"], cwd=released_code, input=archive.stdout, check=True)
    current_environment = dict(shell.environment)
    has_copies = release != "8702fef"
    search_path = (
        [released_code / "pipelines"] if has_copies else [released_code / "pipelines", released_code]
    )
    shell.environment["PYTHONPATH"] = os.pathsep.join(map(str, search_path))
    shell.run("gardenpath init mine && cd mine")
    repo = shell.directory
    shell.use_one_small_model()
    write_file(plugin := repo / "analysis/my_counts.py", PLUGIN.format(module=module, function="query"))
    write_file(repo / "sql/views/my_words.sql", "SELECT word FROM words")
    override = repo / "sql/views/item_balance.sql"
    write_file(
        override, override_text := (released_code / override.relative_to(repo)).read_text() + "-- my note\n"
    )
    expected_files = {"analysis/my_counts.py", "sql/views/item_balance.sql", "sql/views/my_words.sql"}
    if has_copies:
        listing = repo / "analysis/__init__.py"
        listing.write_text(
            listing.read_text().replace('"published_figures",', '"my_counts", "published_figures",')
        )
        expected_files.add("analysis/__init__.py.old")
        windows_copy = repo / "sql/views/qa_results.sql"
        windows_copy.write_bytes(windows_copy.read_bytes().replace(b"\n", b"\r\n"))
    with (repo / "dvc.yaml").open("a") as pipeline:
        pipeline.write(USER_STAGE)
    shell.run("gardenpath run")
    with duckdb.connect(repo / "results/gardenpath.duckdb") as db:
        db.execute("CREATE TABLE notes AS SELECT 'keep me' AS note")
    expected_relations = read_relations(repo)
    expected_relations["predictor_effects"] = expected_relations["predictor_effects"].filter("is_chosen")
    params = (repo / "params.yaml").read_text()

    shell.environment = current_environment | {"HF_HOME": str(tmp_path / "no models"), "HF_HUB_OFFLINE": "1"}
    if has_copies:
        assert "run `gardenpath run` once" in shell.run("! dvc repro 2>&1")
    else:
        assert "Import the extension API from `gardenpath`" in shell.run("! dvc repro 2>&1")
    # The changelog's upgrade step.
    plugin.write_text(PLUGIN.format(module="gardenpath", function="run_query"))
    log = shell.run("gardenpath run 2>&1")

    assert [stage for stage in list_stages_run(log) if stage != "own_measures"] == [
        "prepare",
        "build",
        "mine",
    ]
    files = {str(path.relative_to(repo)) for top in ("sql", "analysis") for path in (repo / top).rglob("*.*")}
    assert {name for name in files if "__pycache__" not in name} == expected_files
    if has_copies:
        assert "sql/views/item_balance.sql is kept, and replaces" in log and "my_words.sql is kept" in log
    assert override.read_text() == override_text and (repo / "params.yaml").read_text() == params
    assert "# my own stage" in (repo / "dvc.yaml").read_text()
    assert "gardenpath.duckdb" not in (repo / "dvc.lock").read_text()
    for name, rows in read_relations(repo).items():
        assert_frame_equal(rows, expected_relations[name])
    assert list_stages_run(shell.run("dvc repro")) == ["prepare"]
