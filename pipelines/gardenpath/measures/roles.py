"""Activations of the stimuli, and Agent and Goal probes trained on each role corpus at every layer."""

from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
import polars as pl
from pydantic import Field, NonNegativeInt, PositiveFloat

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures import activations, irwin2023
from gardenpath.measures.base import Measure, MeasureSettings
from gardenpath.measures.probes import ROLES, build_probe_tasks, fit_layer
from gardenpath.store.keys import add_keys
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.store.shards import Results

FIRST_VERSION_HASH = "06c27fe7174ae09108ff"
MAX_CORPUS_SENTENCE_WORDS = 80
SENTENCE_COLUMNS = ["document", "corpus_sentence"]
IS_PROBED = pl.col("in_agent_set") | pl.col("in_goal_set")


class Settings(MeasureSettings):
    words_per_role: int = Field(12_500, ge=20)
    seed: NonNegativeInt = 0
    splits: int = Field(3, ge=1, le=50)
    penalty: PositiveFloat = 0.01
    keep_all_layers: bool = False
    loading: Literal["correct", "as_released"] = "correct"


def select_stimuli_and_corpora(relations: Tables, sentences: pl.DataFrame, settings: Settings) -> Tables:
    """Select the experimental sentences, and a sample of each corpus as one row of list columns."""
    stimuli = sentences.filter(kind="experimental").select(
        "study", "sentence_id", "sentence", word_index=pl.int_ranges(1, pl.col("word_count") + 1)
    )
    corpora = [
        _sample_corpus(words, settings).select(pl.all().implode(), study=pl.lit(study))
        for (study,), words in relations["corpus_words"].group_by("study", maintain_order=True)
    ]
    return {"stimuli": stimuli} | ({"corpora": pl.concat(corpora)} if corpora else {})


def _sample_corpus(words: pl.DataFrame, settings: Settings) -> pl.DataFrame:
    """Sample sentences, starting with those that have the rarer role, until each role has enough words.

    A role's negative examples come from the same sentences, so the model needs to process no others.
    """
    rng, words_per_class = np.random.default_rng(settings.seed), settings.words_per_role // 2
    role_counts = (
        words.group_by(SENTENCE_COLUMNS)
        .agg(pl.col(*ROLES).sum(), word_count=pl.len())
        .filter(pl.col("word_count") <= MAX_CORPUS_SENTENCE_WORDS)
        .sort(SENTENCE_COLUMNS)
    )
    role_counts = role_counts[rng.permutation(len(role_counts))].with_columns(is_selected=False)
    for role in sorted(ROLES, key=lambda role: role_counts[role].sum()):
        selected_count = pl.col(role).filter("is_selected").sum()
        added_count = pl.when("is_selected").then(0).otherwise(role)
        is_needed = (added_count > 0) & (
            selected_count + added_count.cum_sum() - added_count < words_per_class
        )
        role_counts = role_counts.with_columns(is_selected=pl.col("is_selected") | is_needed)
    sentences = role_counts.filter("is_selected").select(*SENTENCE_COLUMNS, "word_count")
    sample = words.drop("study").join(sentences, on=SENTENCE_COLUMNS).sort(*SENTENCE_COLUMNS, "word_index")
    for role in ROLES:
        classes = [np.flatnonzero(sample[role].to_numpy() == label) for label in (True, False)]
        is_in_set = np.zeros(len(sample), dtype=bool)
        for indices in classes:
            is_in_set[rng.choice(indices, min(words_per_class, *map(len, classes)), replace=False)] = True
        sample = sample.with_columns(pl.Series(f"in_{role}_set", is_in_set))
    return sample


def run_measure(job: Job, settings: Settings) -> None:
    is_as_released = settings.loading == "as_released"
    activation_step = irwin2023.compute_activations if is_as_released else activations.compute_activations
    word_count = pl.col("sentence").str.count_matches(" ") + 3
    if "stimuli" in job.inputs:
        job.publish_results(job.run_model("stimuli", job.inputs["stimuli"], activation_step, word_count))
    if "corpora" not in job.inputs:
        return
    for corpus in job.inputs["corpora"].iter_slices(1):
        # All layers of a corpus take gigabytes, so its vectors are deleted once the probes are fitted.
        probe_step = partial(
            probe_corpus,
            vectors=job.open_model_results("corpus", activation_step, is_temporary=True),
            seeds=range(settings.seed, settings.seed + settings.splits),
            penalty=settings.penalty,
            keep_all_layers=settings.keep_all_layers,
        )
        if not job.open_step_results("probes", probe_step).has_keys(corpus["key"]):
            sentences = _build_probed_sentences(_explode_corpus(corpus))
            job.run_model("corpus", sentences, activation_step, word_count, is_temporary=True)
        probes = job.run_step("probes", corpus, probe_step, row_cost=pl.lit(1), max_shard_cost=1)
        job.publish_results(probes, loading=settings.loading)


@step(
    version=1,
    storage_key=StorageKey(
        "probe_corpus",
        {"vectors": "vectors", "seeds": "seeds", "penalty": "penalty", "keep_all_layers": "keep_all"},
        FIRST_VERSION_HASH,
    ),
)
def probe_corpus(
    corpus: pl.DataFrame, vectors: Results, seeds: range, penalty: float, keep_all_layers: bool
) -> Tables:
    """Fit the probes at every layer. Each thread holds only one layer's vectors in memory."""
    import torch

    from gardenpath.models.batching import map_in_threads

    words = _explode_corpus(corpus)
    sentences = _build_probed_sentences(words)
    words = words.join(sentences.select(*SENTENCE_COLUMNS, "key"), on=SENTENCE_COLUMNS, maintain_order="left")
    words = words.filter(IS_PROBED)
    tasks = {role: build_probe_tasks(words.filter(f"in_{role}_set"), role, seeds) for role in ROLES}

    def read_layer(layer: int) -> pl.DataFrame:
        rows = vectors.read_table("activations", sentences["key"], pl.col("layer") == layer)
        return words.join(rows, on=["key", "word_index"], maintain_order="left")

    def probe_layer(layer: int) -> pl.DataFrame:
        rows, fits = read_layer(layer), []
        for role in ROLES:
            role_rows = rows.filter(f"in_{role}_set")
            features = torch.from_numpy(role_rows["vector"].to_numpy(writable=True))
            fit = fit_layer(features, role_rows[role].to_numpy(), tasks[role], penalty)
            fits.append(fit.with_columns(role=pl.lit(role), layer=pl.lit(layer)))
        return pl.concat(fits)

    layers = vectors.read_table("activations", sentences["key"][:1])["layer"].unique().sort().to_list()
    fits = pl.concat(map_in_threads(probe_layer, layers))
    best_layer = _select_best_layer(fits)
    stored_vectors = (
        read_layer(layer).select(*SENTENCE_COLUMNS, "word_index", "layer", "vector")
        for layer in (layers if keep_all_layers else [best_layer])
    )
    key = pl.lit(corpus["key"].item()).alias("key")
    return {
        "probe_fits": fits.with_columns(key, is_chosen_layer=pl.col("layer") == best_layer),
        "activations": pl.concat(stored_vectors).with_columns(key),
    }


def _select_best_layer(fits: pl.DataFrame) -> int:
    """Select by Goal, the harder role, as the paper does. Validation accuracy uses no test documents."""
    accuracies = (
        fits.filter(role="goal", word_set="all").group_by("layer").agg(pl.mean("validation_accuracy"))
    )
    return accuracies.sort("validation_accuracy", "layer", descending=[True, False])["layer"][0]


def _explode_corpus(corpus: pl.DataFrame) -> pl.DataFrame:
    return corpus.drop("key").explode(pl.selectors.all())


def _build_probed_sentences(words: pl.DataFrame) -> pl.DataFrame:
    """Return the sentences that have probed words, with those words' indices."""
    sentences = words.group_by(SENTENCE_COLUMNS, maintain_order=True).agg(
        pl.col("word_index").filter(IS_PROBED), sentence=pl.col("word").str.join(" ")
    )
    return add_keys(sentences.filter(pl.col("word_index").list.len() > 0), ["sentence", "word_index"])


MEASURE = Measure(
    heads=("any",),
    settings=Settings,
    select=select_stimuli_and_corpora,
    run=run_measure,
    steps=[activations.compute_activations, irwin2023.compute_activations, probe_corpus],
    first_version_hash=FIRST_VERSION_HASH,
)
