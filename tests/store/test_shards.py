"""Shards are written atomically and durably, and their keys are stable."""

import json
import os
import subprocess
import sys
import zlib

import polars as pl
import pytest

from gardenpath.errors import GardenpathError
from gardenpath.store.keys import add_keys
from gardenpath.store.shards import StoredResults

ROWS = pl.DataFrame({"key": ["a", "b"], "value": [1.0, 2.0]})
# printf '["a", "b"]' | sha256sum | cut -c1-20
DIGEST = "3554d2b8a1e340990538"


@pytest.fixture
def results(tmp_path):
    return StoredResults(tmp_path / "output", tmp_path / "staging")


def test_shard_name_and_index_have_stored_format(results, tmp_path):
    results.add_shard(["a", "b"], {"values": ROWS}, None)
    shard_directory = tmp_path / "output" / DIGEST
    checksums = {"values": zlib.crc32((shard_directory / "values.parquet").read_bytes())}
    expected = {"keys": ["a", "b"], "tables": ["values"], "provenance": None, "checksums": checksums}
    assert (shard_directory / "shard.json").read_text() == json.dumps(expected, separators=(",", ":"))
    assert (
        StoredResults(tmp_path / "output", tmp_path / "staging")
        .read_table("values", ROWS["key"])
        .equals(ROWS)
    )


def test_every_file_is_flushed_before_output_directory_changes(results, tmp_path, monkeypatch):
    outputs_at_fsync = []
    monkeypatch.setattr(os, "fsync", lambda _: outputs_at_fsync.append(list((tmp_path / "output").iterdir())))
    results.add_shard(["a", "b"], {"values": ROWS}, None)
    assert outputs_at_fsync == [[], []]
    assert not any((tmp_path / "staging").iterdir())


def test_failed_write_leaves_no_file(results, tmp_path, monkeypatch):
    def raise_error(rows, path):
        path.write_bytes(b"partial")
        raise pl.exceptions.ComputeError("No space left on device")

    monkeypatch.setattr(pl.DataFrame, "write_parquet", raise_error)
    with pytest.raises(GardenpathError, match="staging can't be written: No space"):
        results.add_shard(["a", "b"], {"values": ROWS}, None)
    assert {path.name for path in tmp_path.rglob("*")} == {"output", "staging"}
    assert not results.has_keys(ROWS["key"])


def test_row_key_is_digest_of_selected_columns():
    rows = pl.DataFrame({"ignored": 1, "context": "a", "sentence": "b"})
    assert add_keys(rows, ["context", "sentence"])["key"].to_list() == [DIGEST]


def test_digest_is_available_without_polars():
    script = (
        "import sys; sys.modules['polars'] = None; "
        "from gardenpath.store.keys import compute_digest; print(compute_digest(['a', 'b']))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == DIGEST
