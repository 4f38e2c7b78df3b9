"""Pins the names under which results are stored. If one changes, users' models run again.

No model is loaded. The inputs are synthetic, and no step is called.
"""

import json
from dataclasses import fields, replace

import polars as pl
import pytest

from gardenpath.jobs.job import StoredJob
from gardenpath.jobs.steps import compute_measure_version
from gardenpath.measures import MEASURE_NAMES
from gardenpath.measures.registry import load_measure
from gardenpath.models.compute import Compute
from gardenpath.models.hub import Checkpoint
from gardenpath.stages.stage_inputs import Manifest, StageInput, _serialize_checkpoint

CHECKPOINT = Checkpoint("synthetic/model", "0" * 40, "causal", 1000)
USER_MEASURE = "def score(model, texts, scale: int = 2):\n    return [[scale] * len(text) for text in texts]"
SENTENCES = pl.DataFrame(
    {"key": "a", "context": "", "sentence": "Otters swim.", "stream": 1, "first_word": 2, "last_word": 2}
).with_columns(control_context=pl.lit(""), control=pl.lit("Beavers swim."), control_word=2)
CORPUS = pl.DataFrame(
    {"document": "1", "corpus_sentence": 1, "word_index": 1, "word": "Go"}
    | {"in_agent_set": True, "in_goal_set": True}
).select(pl.all().implode(), key=pl.lit("a"))
INPUTS = dict.fromkeys(("questions", "texts", "sentences", "stimuli"), SENTENCES) | {"corpora": CORPUS}
# The measure, the model's head, the settings, and the directory of each step that runs.
DIRECTORY_NAMES = [
    ("qa", "qa", {}, ["answers-ec5771a8a265949e501c"]),
    ("yes_no", "causal", {}, ["answers-465c7a8420aae194c2a4"]),
    ("yes_no", "causal", {"remove_bias": False}, ["answers-cbda9ec45b5bd3d16878"]),
    ("yes_no", "seq2seq", {}, ["answers-6efca365b48351494b18"]),
    (
        "roles",
        "any",
        {},
        ["stimuli-932a3ed8af947bb36581", "corpus-932a3ed8af947bb36581", "probes-f6d1c188bb23461fb4c9"],
    ),
    (
        "roles",
        "any",
        {"loading": "as_released"},
        ["stimuli-8e5ed0b8d610ea1788f7", "corpus-8e5ed0b8d610ea1788f7", "probes-e73d198f63561342faab"],
    ),
    ("surprisal", "causal", {}, ["surprisal-c108c2ba7dfeaa7df424"]),
    (
        "surprisal",
        "causal",
        {"start_token": "none", "space_before_first_word": True},
        ["surprisal-d3ccf014f19ecdbabcd9"],
    ),
    ("surprisal", "masked", {}, ["surprisal-900b403e213c6438d5d3"]),
    (
        "signalling_fraction",
        "masked",
        {},
        [
            "endings-addeaeee2964d83c7e7c",
            "parses-en_core_web_sm-e08e010a41c66680227c",
            "words-en_core_web_sm-de3e2adb0da0a1182fbf",
        ],
    ),
    (
        "reanalysis",
        "causal",
        {},
        [
            "endings-3c8b1479e5de43cdb827",
            "parses-en_core_web_trf-24a5c5f114687357e9dd",
            "words-en_core_web_trf-f0fe2225b30e04e09f47",
        ],
    ),
    (
        "commitment",
        "causal",
        {},
        [
            "endings-3658de248e1127721370",
            "parses-en_core_web_trf-rounded-e9b917adfeb5e0a50e46",
            "words-en_core_web_trf-02da8d6b195aaa91cd6f",
        ],
    ),
    ("custom", "causal", {}, ["values-9c40204c628288acde6f"]),
]
MEASURE_VERSIONS = {
    "qa": "fdbf7d1f80b4682addb3",
    "yes_no": "7d4c59158805fcaf0800",
    "roles": "06c27fe7174ae09108ff",
    "surprisal": "ad8dd7d4b64b3d4fa76e",
    "signalling_fraction": "4bde371dab7440b8bb54",
    "reanalysis": "4bde371dab7440b8bb54",
    "commitment": "792c6e54fa8595861a24",
    "custom": "b28b704262cd1bed8259",
}


class DryRunJob(StoredJob):
    """Opens each step's results, and computes none."""

    def _has_accelerator(self):
        return False

    def _compute_missing(self, *_):
        pass

    def _record_provenance(self, *_):
        pass


@pytest.fixture
def repo(tmp_path):
    (tmp_path / "measures").mkdir()
    (tmp_path / "measures/custom.py").write_text(USER_MEASURE)
    return tmp_path


def list_directory_names(repo, measure_name, head, settings):
    measure = load_measure(measure_name, repo)
    checkpoint = replace(CHECKPOINT, head=head)
    job = DryRunJob("test", checkpoint, INPUTS, Compute(), repo / "results", repo / "scratch")
    measure.run(job, measure.settings(**settings))
    return list(job.results_by_cache_key)


@pytest.mark.parametrize(("measure_name", "head", "settings", "expected"), DIRECTORY_NAMES)
def test_step_directory_names_are_stable(repo, measure_name, head, settings, expected):
    assert list_directory_names(repo, measure_name, head, settings) == expected


@pytest.mark.parametrize("measure_name", [*MEASURE_NAMES, "custom"])
def test_measure_versions_are_stable(repo, measure_name):
    measure = load_measure(measure_name, repo)
    assert (
        compute_measure_version(measure.steps, measure.first_version_hash) == MEASURE_VERSIONS[measure_name]
    )


def test_stage_input_keys_are_stable():
    expected = {"model", "revisions", "folder_digest", "precision", "settings", "source", "inputs"}
    assert {field.name for field in fields(StageInput)} == expected


def test_manifest_keys_are_stable():
    results = [{"folder": "answers-0", "columns": {}}]
    stored = {
        "plan": "0",
        "runs": [{"revision": "main", "commit": "0", "results": results, "provenance": []}],
    }
    assert Manifest.model_validate_json(json.dumps(stored)).model_dump() == stored


def test_checkpoint_pin_keys_are_stable():
    assert _serialize_checkpoint(CHECKPOINT) == {
        "id": "synthetic/model",
        "commit": "0" * 40,
        "head": "causal",
        "parameters": 1000,
        "device": "auto",
        "precision": "float32",
        "start_token": "auto",
        "has_chat_template": False,
        "corrections": (),
        "is_brief": False,
    }
