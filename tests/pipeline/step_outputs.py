"""Runs every step on small real models, and summarizes each result directory.

Run as a script, it adds new directories to step_outputs.json. It never changes a recorded summary.
"""

import contextlib
import json
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import yaml

from gardenpath.stages.measure import run_measure_stage
from gardenpath.stages.prepare import prepare_inputs
from gardenpath.studies.fetch import fetch_studies

RECORDED_OUTPUTS_PATH = Path(__file__).with_suffix(".json")
CAUSAL_MODEL = {"id": "distilbert/distilgpt2", "revision": "2290a62682d06624634c1f46a6ad5be0f47f38aa"}
MASKED_MODEL = {
    "id": "distilbert/distilbert-base-cased",
    "revision": "6ea81172465e8b0ad3fddeed32b986cdcdcffcf0",
}
SEQ2SEQ_MODEL = {"id": "google/flan-t5-small", "revision": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"}
QA_MODEL = {
    "id": "distilbert/distilbert-base-cased-distilled-squad",
    "revision": "564e9b582944a57a3e586bbb98fd6f0a4118db7f",
}
PARSING_SETTINGS = {
    "parsers": ["en_core_web_sm"],
    "critical_words_only": True,
    "words_before": 0,
    "completions": 4,
}
PARAMS = {
    "compute": {"device": "cpu"},
    "qa": {"models": {"small": QA_MODEL}},
    "yes_no": {"models": {"small": CAUSAL_MODEL, "seq2seq": SEQ2SEQ_MODEL}},
    "roles": {"splits": 1, "models": {"small": MASKED_MODEL}},
    "surprisal": {"models": {"causal": CAUSAL_MODEL, "masked": MASKED_MODEL}},
    "signalling_fraction": PARSING_SETTINGS
    | {
        "models": {fill: MASKED_MODEL | {"fill": fill} for fill in ("independent", "zipped", "left_to_right")}
    },
    "reanalysis": PARSING_SETTINGS | {"continuation_tokens": 4, "models": {"small": CAUSAL_MODEL}},
    "commitment": {"parsers": ["en_core_web_sm"], "completions": 8, "models": {"small": CAUSAL_MODEL}},
    "entropy_after": {"models": {"small": CAUSAL_MODEL}},
}
USER_MEASURE = """
import gardenpath

def score(model, texts):
    return [words.entropy_after for words in gardenpath.predict_words(model, texts)]
"""
MAX_VALUES_PER_COLUMN = 16


def run_steps(repo, params=PARAMS):
    fetch_studies(["starter"], repo / "data")
    for path in (repo / "data/starter" / f"{name}.csv" for name in ("sentences", "questions", "entities")):
        rows = pl.read_csv(path, infer_schema=False)
        rows.filter(pl.col("condition").str.starts_with("npz"), item="1").write_csv(path)
    (repo / "params.yaml").write_text(yaml.safe_dump(params))
    (repo / "measures").mkdir()
    (repo / "measures/entropy_after.py").write_text(USER_MEASURE)
    with contextlib.chdir(repo):
        prepare_inputs()
        for stage, section in params.items():
            for entry in section.get("models", ()):
                run_measure_stage(stage, entry)
    directories = {index_path.parents[1] for index_path in repo.rglob("shard.json")}
    return {directory.name: _summarize_results(directory) for directory in sorted(directories)}


def _summarize_results(directory):
    """Return the length and some evenly spaced values of every column of every table."""
    summary = {}
    for table in sorted({path.stem for path in directory.glob("*/*.parquet")}):
        rows = pl.read_parquet(sorted(directory.glob(f"*/{table}.parquet"))).sort("key", maintain_order=True)
        for column in rows.drop("key"):
            while column.dtype.is_nested():
                column = column.explode()
            indices = np.linspace(0, len(column) - 1, min(MAX_VALUES_PER_COLUMN, len(column))).astype(int)
            values = column[indices].cast(float).round(4) if column.dtype.is_float() else column[indices]
            summary[f"{table}.{column.name}"] = [len(column), *values]
    return summary


def record_outputs(outputs):
    recorded = json.loads(RECORDED_OUTPUTS_PATH.read_text()) if RECORDED_OUTPUTS_PATH.exists() else {}
    lines = (
        f"{json.dumps(name)}: {json.dumps(recorded.get(name, outputs[name]))}" for name in sorted(outputs)
    )
    RECORDED_OUTPUTS_PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        record_outputs(run_steps(Path(temporary_directory)))
