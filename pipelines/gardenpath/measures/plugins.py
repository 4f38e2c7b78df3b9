"""Builds a measure from a file in a repo's measures/ directory. docs/extending.md describes that file."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl
from pydantic import create_model

from gardenpath.errors import GardenpathError, report_user_code_errors
from gardenpath.jobs.job import Job
from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import CausalSettings, Measure, MeasureSettings, Predictor
from gardenpath.measures.texts import TEXT_WORD_COUNT, build_word_table, select_texts, split_texts
from gardenpath.models.hub import ARCHITECTURE_SUFFIXES
from gardenpath.models.startup import release_process
from gardenpath.store.keys import compute_digest
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.models.loading import Model

OUTPUT_TABLE = "own_word_values"
# Increment it when user-defined measures would receive different values from gardenpath: from the model, the
# texts or `predict_words`.
PLUGIN_API_VERSION = 1
RESERVED_SETTINGS = (*MeasureSettings.model_fields, "id", "revision", "models")


def load_measure_plugin(path: Path) -> Measure:
    """Execute the file at `path`, and wrap its `score` function in a measure.

    The step's version is a hash of the file's AST, so editing the code reruns it, and editing comments or
    formatting does not.
    """
    release_process()
    module = ModuleType(f"measures.{path.stem}")
    with report_user_code_errors([path]):
        syntax_tree = ast.parse(path.read_bytes(), str(path))
        exec(compile(syntax_tree, path, "exec"), vars(module))
    if not inspect.isfunction(getattr(module, "score", None)):
        raise GardenpathError(f"{path} must define score(model, texts)")
    if (head := getattr(module, "HEAD", "causal")) not in ARCHITECTURE_SUFFIXES:
        raise GardenpathError(f"{path}: HEAD must be one of {', '.join(ARCHITECTURE_SUFFIXES)}, not {head!r}")
    setting_names, settings_class = _build_settings_class(path, module.score)

    @step(
        version=compute_digest([PLUGIN_API_VERSION, ast.unparse(syntax_tree)]),
        storage_key=StorageKey("score_words", {"options": "options"}),
    )
    def score_words(model: Model, rows: pl.DataFrame, options: dict[str, Any]) -> Tables:
        texts, context_lengths = split_texts(rows)
        with report_user_code_errors([path]):
            scores = list(module.score(model, [list(words) for words in texts], **options))
        arrays = _validate_scores(path, scores, texts)
        values = np.hstack([array[start:] for array, start in zip(arrays, context_lengths, strict=True)])
        return {OUTPUT_TABLE: build_word_table(rows, {"value": values})}

    def run_measure(job: Job, settings: MeasureSettings) -> None:
        bound_step = partial(score_words, options=settings.model_dump(include=set(setting_names)))
        job.publish_results(job.run_model("values", job.inputs["texts"], bound_step, TEXT_WORD_COUNT))

    predictor = Predictor(OUTPUT_TABLE, "value", getattr(module, "UNIT", None))
    return Measure((head,), settings_class, select_texts, run_measure, [score_words], {path.stem: predictor})


def _build_settings_class(
    path: Path, score: Callable[..., object]
) -> tuple[list[str], type[MeasureSettings]]:
    """Return the names of the parameters of `score` after `model` and `texts`, and a schema for them."""
    fields: dict[str, Any] = {}
    for name, parameter in list(inspect.signature(score).parameters.items())[2:]:
        if name in RESERVED_SETTINGS:
            raise GardenpathError(f"{path}: the setting name `{name}` is reserved in params.yaml; rename it")
        if parameter.default is parameter.empty:
            raise GardenpathError(f"{path}: the setting `{name}` needs a default value")
        annotation = Any if parameter.annotation is parameter.empty else parameter.annotation
        fields[name] = (annotation, parameter.default)
    base_class = MeasureSettings if "start_token" in fields else CausalSettings
    return list(fields), create_model("Settings", __base__=base_class, **fields)


def _validate_scores(path: Path, scores: list[Any], texts: list[list[str]]) -> list[np.ndarray]:
    """Convert the result of the user's `score` to one float array per text."""
    if len(scores) != len(texts):
        raise GardenpathError(f"{path}: score returned {len(scores)} lists of values for {len(texts)} texts")
    arrays = []
    for values, words in zip(scores, texts, strict=True):
        message = (
            f"{path}: score must return a finite number or None "
            f"for each of the {len(words)} words of “{' '.join(words)[:80]}”"
        )
        try:
            array = np.asarray(values, dtype=float)
        except (TypeError, ValueError) as error:
            raise GardenpathError(message) from error
        if array.shape != (len(words),) or np.isinf(array).any():
            raise GardenpathError(message)
        arrays.append(array)
    return arrays
