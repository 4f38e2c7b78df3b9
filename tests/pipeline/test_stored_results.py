"""Results that an earlier release stored stay valid."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polars as pl

import gardenpath
from gardenpath import layout
from gardenpath.stages.measure import run_measure_stage
from gardenpath.stages.prepare import prepare_inputs
from gardenpath.stages.stage_inputs import MANIFEST_FILE, Manifest

RELEASED_REPO = Path(__file__).with_name("stored_by_0.1.0")


def read_manifest(repo, stage, entry_name):
    path = repo / "results/measures" / stage / entry_name / MANIFEST_FILE
    return Manifest.model_validate_json(path.read_bytes())


def test_released_results_are_reused_offline_and_match_current_values(tmp_path):
    repo = shutil.copytree(RELEASED_REPO, tmp_path / "repo")
    shutil.copy(layout.TEMPLATE / layout.PIPELINE, repo)
    offline_environment = os.environ | {"HF_HOME": str(tmp_path / "empty"), "HF_HUB_OFFLINE": "1"}
    for stage in (["prepare"], ["measure", "surprisal", "small"]):
        subprocess.run(["gardenpath", "stage", *stage], cwd=repo, env=offline_environment, check=True)
    actual, expected = (read_manifest(root, "surprisal", "small") for root in (repo, RELEASED_REPO))
    assert actual.stage_input_digest == expected.stage_input_digest
    (shard,) = repo.rglob("*.parquet")
    computed = gardenpath.score(repo / "data/mine/sentences.csv", model="distilbert/distilgpt2")
    np.testing.assert_allclose(
        pl.read_parquet(shard)["surprisal_bits"], computed["surprisal_bits"], atol=1e-3
    )


def test_chat_model_surprisal_is_recomputed_and_answers_are_reused(tmp_path, monkeypatch):
    """0.1.0 used a turn delimiter as the start token, but correctly put questions in the chat template."""
    repo = shutil.copytree(RELEASED_REPO.with_name("chat_stored_by_0.1.0"), tmp_path / "repo")
    monkeypatch.chdir(repo)
    before = {stage: read_manifest(repo, stage, "chat") for stage in ("surprisal", "yes_no")}
    prepare_inputs()
    for stage in before:
        run_measure_stage(stage, "chat")
    assert read_manifest(repo, "yes_no", "chat") == before["yes_no"]
    old, new = before["surprisal"], read_manifest(repo, "surprisal", "chat")
    assert new.stage_input_digest != old.stage_input_digest
    assert new.runs[0].results != old.runs[0].results
    provenances = [(run.provenance[0].start_token, run.provenance[0].path) for run in old.runs + new.runs]
    assert provenances == [("<|im_start|>", None), ("<|endoftext|>", "shared_prefixes")]
