"""Compares the startup optimizations with an ordinary import and download."""

import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import gardenpath
from gardenpath.models.downloads import is_download_complete, record_download
from gardenpath.models.hub import find_checkpoint
from gardenpath.models.loading import load_model

SENTENCES = pl.DataFrame(
    {"sentence": ["While Ann knitted the scarf slipped.", "While Ann knitted, it slipped."]}
).with_columns(question=pl.lit("Did Ann knit?"))


def run_python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True, **options)


@pytest.mark.parametrize(
    ("command", "model", "copy_count"),
    [
        ("score", "distilbert/distilgpt2", 1),
        # Enough words to take the fast path.
        ("score", "HuggingFaceTB/SmolLM2-135M-Instruct", 40),
        ("answer", "google/flan-t5-small", 1),
    ],
)
def test_command_matches_python_api_and_skips_slow_imports(tmp_path, command, model, copy_count):
    table = pl.concat([SENTENCES] * copy_count)
    table.write_csv(tmp_path / "input.csv")
    process = run_python(
        "-X", "importtime", "-m", "gardenpath", command, tmp_path / "input.csv", "--model", model
    )
    expected = getattr(gardenpath, command)(table, model=model)
    assert_frame_equal(pl.read_csv(io.StringIO(process.stdout)), expected, abs_tol=1e-3, check_dtypes=False)
    imported_modules = {line.rpartition("|")[2].strip() for line in process.stderr.splitlines()}
    assert "torch" in imported_modules
    assert not imported_modules & {
        "torch._dynamo.eval_frame",
        "torch.distributed.tensor",
        "scipy",
        "accelerate",
    }


def test_compiler_is_imported_on_demand_and_corrupt_import_cache_is_rebuilt(tmp_path):
    script = """
import pathlib, sys, torch
from gardenpath.models.startup import skip_unused_imports

with skip_unused_imports():
    import transformers
    from transformers.utils import import_utils

    for cache_path in pathlib.Path(sys.argv[1]).rglob("transformers-*"):
        cache_path.write_bytes(cache_path.read_bytes()[:9])
    models = pathlib.Path(transformers.__file__).parent / "models"
    assert "GPT2Model" in str(import_utils.define_import_structure(models, prefix="models"))
    assert "torch._dynamo.eval_frame" not in sys.modules
    from torch._dynamo.exc import Unsupported
assert torch.compile(lambda x: x + 1, backend="eager")(torch.ones(1)) == 2
"""
    run_python("-c", script, tmp_path, env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)})


def test_error_after_loading_a_model_exits_with_failure_status(tmp_path):
    SENTENCES.write_csv(tmp_path / "input.csv")
    options = ["--model", "distilbert/distilgpt2", "--set", "start_token=<s>"]
    with pytest.raises(subprocess.CalledProcessError) as error_info:
        run_python("-m", "gardenpath", "score", tmp_path / "input.csv", *options)
    assert "is 3 tokens" in error_info.value.stderr


def test_completely_downloaded_model_loads_without_hub_requests(tmp_path, monkeypatch):
    checkpoint = find_checkpoint("distilbert/distilgpt2", "main", ("causal",))
    load_model(checkpoint)
    config = Path(huggingface_hub.hf_hub_download(checkpoint.id, "config.json", revision=checkpoint.commit))
    snapshot_copy = shutil.copytree(
        config.parent, tmp_path / config.parent.relative_to(config.parents[3]), copy_function=os.symlink
    )
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("gardenpath.models.downloads.user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(
        type(huggingface_hub.get_session()), "send", lambda *_, **__: pytest.fail("unexpected HTTP request")
    )
    assert not is_download_complete(checkpoint.id, checkpoint.commit)
    record_download(checkpoint.id, checkpoint.commit)
    assert find_checkpoint(checkpoint.id, checkpoint.commit, ("causal",)) == checkpoint
    assert load_model.__wrapped__(checkpoint).tokenizer.tokenize("A cat") == ["A", "Ġcat"]
    (snapshot_copy / "tokenizer.json").unlink()
    assert not is_download_complete(checkpoint.id, checkpoint.commit)


def test_accelerator_benchmark_imports_without_polars_or_spacy():
    script = "import sys; sys.modules.update(polars=None, spacy=None); import benchmarks.accelerator"
    run_python("-c", script, cwd=Path(__file__).parents[2])
