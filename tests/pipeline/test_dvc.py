"""A small real `dvc repro`, and what reruns after each kind of change. The tests share one repo, in order."""

import math
import os
import re
import resource
import secrets
import shutil
import socket
import subprocess
import sys
import time

import duckdb
import huggingface_hub.constants
import polars as pl
import psutil
import pytest
import yaml
from polars.testing import assert_frame_equal

import gardenpath
from gardenpath import layout
from gardenpath.stages.measure import run_measure_stage

DISTILGPT2 = {"id": "distilbert/distilgpt2"}
DISTILBERT = {"id": "distilbert/distilbert-base-cased"}
SMALL = {"parsers": ["en_core_web_sm"], "critical_words_only": True}
MODELS = {
    "qa": {"models": {"qa": {"id": "distilbert/distilbert-base-cased-distilled-squad"}}},
    "yes_no": {"models": {"small": DISTILGPT2}},
    "roles": {"splits": 2, "models": {"small": DISTILBERT}},
    "surprisal": {"models": {"small": DISTILGPT2}},
    "signalling_fraction": SMALL | {"completions": 10, "models": {"small": DISTILBERT}},
    "reanalysis": SMALL | {"completions": 4, "continuation_tokens": 4, "models": {"small": DISTILGPT2}},
    "commitment": {"parsers": ["en_core_web_sm"], "completions": 4, "control_completions": 2}
    | {"continuation_tokens": 3, "models": {"small": DISTILGPT2}},
}
MEASURE_TABLES = ["qa_results", "activations", "probe_selectivity", "parse_distributions", "word_predictors"]
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]


def run_command(repo, *command, check=True, **environment):
    result = subprocess.run(command, cwd=repo, env=os.environ | environment, capture_output=True, text=True)
    assert result.returncode == 0 or not check, result.stderr[-3000:]
    return result


def run_repro(repo, *targets, **environment):
    """Run `dvc repro`, and return the stages that ran."""
    return re.findall(
        r"Running stage '(.+)'", run_command(repo, "dvc", "repro", *targets, **environment).stdout
    )


def edit_params(repo, change):
    params = yaml.safe_load((repo / "params.yaml").read_text())
    change(params)
    (repo / "params.yaml").write_text(yaml.safe_dump(params))


def list_shards(repo):
    return {path: path.stat().st_mtime_ns for path in (repo / "results/measures").rglob("*.parquet")}


def count_rows(repo, relation):
    return gardenpath.sql(f"SELECT count(*) FROM {relation}", repo).item()


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = gardenpath.init(tmp_path_factory.mktemp("pipeline") / "o'brien study")
    for name in ("sentences", "questions", "entities"):
        path = repo / "data/starter" / f"{name}.csv"
        pl.read_csv(path, infer_schema=False).filter(pl.col("item").is_in(["1", "2", "3"])).write_csv(path)
    edit_params(repo, lambda params: params.update(MODELS))
    outcome = gardenpath.run(repo)
    assert outcome.report.stat().st_size > 0 and outcome.findings and "sap" in outcome.missing
    return repo


def test_every_measure_reaches_the_database(repo):
    for relation in [*MEASURE_TABLES, "qa_accuracy_deltas", "construction_contrasts", "arc_changes"]:
        assert count_rows(repo, relation) > 0, relation
    totals = (
        "SELECT sum(probability) AS p FROM parse_distributions GROUP BY stage, sentence_id, prefix_length"
    )
    assert (gardenpath.sql(totals, repo)["p"] - 1).abs().max() < 1e-9
    assert set(gardenpath.sql("FROM provenance", repo)["stage"]) == set(MODELS)
    parsed = gardenpath.sql("FROM provenance WHERE parser_precision = 'float32' ORDER BY stage", repo)
    assert parsed["stage"].to_list() == ["commitment", "reanalysis", "signalling_fraction"]


def test_commitment_reaches_the_item_norms_with_its_interval_and_examples(repo):
    pair = "WHERE item = '2' AND construction = 'NP/S' ORDER BY contrast_sign DESC"
    first, second = gardenpath.sql(
        f"FROM commitments JOIN sentences USING (sentence_id) {pair}", repo
    ).to_dicts()
    for predictor, column in (("commitment", "commitment_bits"), ("misled_share", "misled_share")):
        norm = f"FROM item_norms WHERE item = '2' AND predictor = '{predictor}' AND contrast LIKE '%= NP/S'"
        effect = first[column] - second[column]
        below = math.hypot(first[column] - first[f"{column}_low"], second[f"{column}_high"] - second[column])
        above = math.hypot(first[f"{column}_high"] - first[column], second[column] - second[f"{column}_low"])
        actual = gardenpath.sql(norm, repo).select("effect", "ci_low", "ci_high").row()
        assert actual == pytest.approx((effect, effect - below, effect + above))
    assert count_rows(repo, "item_norms WHERE predictor = 'surprisal' AND ci_low IS NOT NULL") == 0
    examples = gardenpath.sql(f"FROM example_completions WHERE sentence_id = {first['sentence_id']}", repo)
    assert set(examples["prefix"]) == {" ".join(first["sentence"].split()[: first["critical_word"] - 1])}


def test_the_pipeline_and_python_give_the_same_values(repo):
    stored = gardenpath.sql(
        "FROM word_surprisals JOIN sentences USING (sentence_id) ORDER BY sentence_id, word_index", repo
    )
    scored = gardenpath.score(stored["sentence"].unique(maintain_order=True), model=DISTILGPT2["id"])
    assert (scored["surprisal_bits"] - stored["surprisal_bits"]).abs().max() < 1e-3


def test_a_second_repro_only_prepares(repo):
    assert run_repro(repo) == ["prepare"]


@pytest.mark.slow
def test_chunked_loading_gives_the_same_tables(repo):
    def read_tables():
        return [gardenpath.sql(f"FROM {name} ORDER BY ALL", repo) for name in MEASURE_TABLES]

    expected_tables = read_tables()
    chunked_build = (
        "import gardenpath.stages.load_measures as m; m.MAX_BATCH_BYTES = 5000; import gardenpath.__main__"
    )
    run_command(repo, sys.executable, "-c", chunked_build, "stage", "build")
    for actual, expected in zip(read_tables(), expected_tables, strict=True):
        assert_frame_equal(actual, expected)


def test_clone_gets_the_same_tables_without_any_model(repo, tmp_path):
    run_command(repo, "dvc", "remote", "add", "--default", "lab", str(tmp_path / "remote"))
    run_command(repo, "dvc", "push")
    run_command(repo, *GIT, "add", "--all")
    run_command(repo, *GIT, "commit", "--message", "Share")
    run_command(tmp_path, "git", "clone", str(repo), "clone")
    no_models = {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    log = run_command(tmp_path / "clone", "gardenpath", "run", **no_models).stderr
    assert re.findall(r"Running stage '(.+)'", log) == ["prepare", "build"]
    assert run_command(tmp_path / "clone", "git", "status", "--porcelain").stdout == ""
    for relation in [*MEASURE_TABLES, "qa_accuracy_deltas", "construction_contrasts"]:
        actual, expected = (
            gardenpath.sql(f"FROM {relation} ORDER BY ALL", directory)
            for directory in (tmp_path / "clone", repo)
        )
        assert_frame_equal(actual, expected, check_exact=True)


def test_new_views_and_readings_rerun_no_model_and_user_tables_survive(repo):
    (repo / "sql").mkdir()
    (repo / "sql/my_words.sql").write_text("SELECT word FROM words")
    (repo / "data/starter/readings.csv").write_text(
        "measure,condition,word_index,value\nsimulated,npz_ambiguous,1,300\n"
    )
    with duckdb.connect(repo / "results/gardenpath.duckdb") as db:
        db.execute("CREATE TABLE notes AS SELECT 'keep me' AS note; CREATE VIEW my_notes AS FROM notes")
    with gardenpath.connect(repo) as open_during_rebuild:
        assert run_repro(repo) == ["prepare", "build"]
        assert open_during_rebuild.sql("SELECT count(*) FROM readings").fetchall() == [(0,)]
        assert count_rows(repo, "readings") == count_rows(repo, "my_notes") == 1
    assert count_rows(repo, "my_words") == count_rows(repo, "words")


def test_adding_and_removing_models_reruns_only_those(repo):
    def replace_models(params):
        params["surprisal"]["models"]["other"] = DISTILGPT2 | {"space_before_first_word": True}
        for stage in ("qa", "yes_no", "roles", "signalling_fraction", "reanalysis", "commitment"):
            params[stage]["models"] = {}

    edit_params(repo, replace_models)
    assert run_repro(repo) == ["prepare", "surprisal@other", "build"]
    assert sorted(gardenpath.sql("FROM provenance", repo)["entry"]) == ["other", "small"]
    assert count_rows(repo, "activations") == 0
    # dvc.lock hashes results/measures, so it must hold only what a clone would pull.
    stored = {path.parent.parent.name for path in repo.glob("results/measures/*/*/manifest.json")}
    assert stored == {"surprisal"} and (repo / "results/inactive/qa/qa/manifest.json").exists()


@pytest.mark.slow
def test_restoring_a_removed_model_computes_nothing(repo):
    edit_params(repo, lambda params: params.update(qa=MODELS["qa"]))
    assert "qa@qa" not in run_repro(repo)
    assert count_rows(repo, "model_answers") > 0
    edit_params(repo, lambda params: params["qa"].update(models={}))


def test_editing_a_sentence_scores_only_that_sentence(repo):
    edit_params(repo, lambda params: params["surprisal"]["models"].pop("other"))
    path, before = repo / "data/starter/sentences.csv", list_shards(repo)
    sentences = pl.read_csv(path, infer_schema=False)
    sentences[0, "sentence"] = sentences[0, "sentence"].removesuffix(".") + " anew."
    sentences.write_csv(path)
    run_repro(repo)
    (new,) = list_shards(repo).keys() - before.keys()
    assert pl.read_parquet(new)["key"].n_unique() == 1
    assert count_rows(repo, "word_surprisals") == count_rows(repo, "words")


def test_a_new_version_of_a_step_reruns_it_and_other_edits_do_not(repo, tmp_path):
    package = shutil.copytree(layout.PACKAGE, tmp_path / "pipelines/gardenpath")
    for directory in ("sql", "analysis"):
        (tmp_path / directory).symlink_to(layout.TEMPLATE / directory)
    source, before = package / "measures/surprisal.py", list_shards(repo)
    source.write_text(source.read_text() + "# a comment\n")
    assert run_repro(repo, "surprisal", PYTHONPATH=str(package.parent)) == ["prepare"]
    source.write_text(re.sub(r"version=\d+", "version=999", source.read_text()))
    assert run_repro(repo, "surprisal", PYTHONPATH=str(package.parent)) == ["prepare", "surprisal@small"]
    (new,) = list_shards(repo).keys() - before.keys()
    assert pl.read_parquet(new)["key"].n_unique() == count_rows(repo, "sentences")


@pytest.mark.parametrize(
    ("change", "expected_text"),
    [
        (lambda p: p["surprisal"]["models"].update(new={"id": "no/such/model"}), "no/such/model"),
        (
            lambda p: p["qa"]["models"].update(new=DISTILGPT2),
            "qa.models.new: model distilbert/distilgpt2 has no",
        ),
        (lambda p: p["surprisal"]["models"].update({"a;b": DISTILGPT2}), "a;b"),
        (lambda p: p["signalling_fraction"].update(completions=-1), "signalling_fraction: completions"),
        (lambda p: p["signalling_fraction"].update(parsers=["../x"]), "../x"),
        (lambda p: p["surprisal"].update(studies=["sapp"]), "there is no study sapp"),
        (lambda p: p["analysis"].update(region_aggregate="median"), "region_aggregate"),
        (lambda p: p.update(surprise={}), "unknown section surprise"),
    ],
)
def test_invalid_parameter_is_reported_in_one_line_before_any_model_runs(repo, change, expected_text):
    valid_params = (repo / "params.yaml").read_text()
    edit_params(repo, change)
    result = run_command(repo, "gardenpath", "stage", "prepare", check=False)
    (repo / "params.yaml").write_text(valid_params)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1 and expected_text in line


# A sentence a shard, so that there are many to lose.
TINY_SHARDS = "import gardenpath.jobs.job as j; j.CPU_SHARD_WORK = 1; from gardenpath.cli import main; main()"
STAGE = [sys.executable, "-c", TINY_SHARDS, "stage", "measure", "surprisal", "small"]


def start_stage_without_results(repo, **options):
    """Start the stage with no stored results, and return once it has written its first shard."""
    shutil.rmtree(repo / "results/measures")
    run_command(repo, "gardenpath", "stage", "prepare")
    process = subprocess.Popen(STAGE, cwd=repo, **options)
    while not list_shards(repo):
        assert process.poll() is None
        time.sleep(0.005)
    return process


def read_surprisals(repo):
    return pl.read_parquet(list(list_shards(repo)), glob=False).sort("key", "word_index")


@pytest.fixture(scope="module")
def uninterrupted_results(repo):
    assert start_stage_without_results(repo).wait() == 0
    return read_surprisals(repo)


def test_killed_stage_is_incomplete_and_resumes_to_the_same_tables(repo, uninterrupted_results):
    process = start_stage_without_results(repo)
    process.kill()
    process.wait()
    finished = list_shards(repo)
    assert len(finished) < uninterrupted_results["key"].n_unique()
    assert "no up-to-date results" in run_command(repo, "gardenpath", "stage", "build", check=False).stderr
    run_command(repo, *STAGE)
    assert finished.items() <= list_shards(repo).items()
    assert_frame_equal(read_surprisals(repo), uninterrupted_results, check_exact=True)


@pytest.mark.parametrize(("file", "truncated_size"), [("*.parquet", 200), ("shard.json", 0)])
def test_corrupt_shard_is_reported_and_recomputed(
    repo, uninterrupted_results, monkeypatch, capsys, file, truncated_size
):
    damaged = next((repo / "results/measures").rglob(file))
    damaged.write_bytes(damaged.read_bytes()[:truncated_size])
    monkeypatch.chdir(repo)
    run_measure_stage("surprisal", "small")
    assert f"{damaged.parent.relative_to(repo)} is damaged" in capsys.readouterr().err
    assert_frame_equal(read_surprisals(repo), uninterrupted_results, abs_tol=1e-4)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's limits on a running process")
def test_full_disk_is_reported_and_the_stage_resumes_to_the_same_tables(repo, uninterrupted_results):
    process = start_stage_without_results(repo, stderr=subprocess.PIPE, text=True)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (100, 100))
    errors = process.communicate()[1]
    assert process.returncode == 1 and "File too large" in errors and "Traceback" not in errors
    finished = list_shards(repo)
    run_command(repo, *STAGE)
    assert finished.items() < list_shards(repo).items()
    assert_frame_equal(read_surprisals(repo), uninterrupted_results, check_exact=True)


@pytest.fixture
def ray_cluster(tmp_path, monkeypatch):
    """Two workers, on loopback alone."""
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    # The head posts a report even with usage statistics disabled.
    monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "http://127.0.0.1:9")
    # Without this file in its home, Ray asks the cloud providers' metadata services where it is running.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("{}")
    home = {"HOME": str(tmp_path), "HF_HOME": huggingface_hub.constants.HF_HOME}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = f"--port={port} --node-ip-address=127.0.0.1 --num-cpus=2 --object-store-memory=200000000"
    command = f"ray start --head --block --include-dashboard=false --disable-usage-stats {options}".split()
    environment = os.environ | home | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as head:
        assert any("Ray runtime started" in line for line in head.stdout)
        monkeypatch.setenv("RAY_ADDRESS", f"127.0.0.1:{port}")
        yield psutil.Process(head.pid)
        head.terminate()


@pytest.mark.slow
def test_two_ray_workers_give_the_same_tables_though_one_is_killed(repo, uninterrupted_results, ray_cluster):
    edit_params(repo, lambda params: params["compute"].update(backend="ray"))
    process = start_stage_without_results(repo)
    busy = []
    while not busy:
        assert process.poll() is None
        busy = [child for child in ray_cluster.children(True) if "ray::_run_task" in child.name()]
    busy[0].kill()
    assert process.wait() == 0
    assert_frame_equal(read_surprisals(repo), uninterrupted_results, abs_tol=1e-3)
