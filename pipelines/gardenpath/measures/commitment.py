"""Commitment: how strongly the words before the critical word favour an incorrect reading.

A causal model completes the prefix, as participants do in a norming study, and each completion is parsed. The
correct reading is the parse of the item's control sentence, since the ambiguous one also misleads the parser.
Commitment is the proportion of completions with that reading, in bits. Nothing is fitted to reading times.
"""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

import polars as pl
from pydantic import Field

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import CausalSettings, Measure, Predictor
from gardenpath.measures.parse_samples import (
    Sample,
    build_ending_table,
    parse_endings,
    read_samples,
    split_prefixes,
)
from gardenpath.measures.prefix_steps import WORD_SCHEMA, ParserName, build_tables, run_prefix_steps
from gardenpath.measures.reading_classification import (
    classify_reading,
    estimate_correct_proportion,
    project_control_arcs,
)
from gardenpath.measures.selection import select_experimental_sentences
from gardenpath.store.keys import add_keys
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.models.completions import Completions
    from gardenpath.models.loading import Model
    from gardenpath.store.shards import Results

PREFIX_KEY_COLUMNS = ("context", "prefix", "guide", "samples", "stream")
VALUE_COLUMNS = [
    name + suffix for name in ("commitment_bits", "misled_share") for suffix in ("", "_low", "_high")
]
SCHEMAS: dict[str, dict] = {
    "commitments": WORD_SCHEMA
    | dict.fromkeys(VALUE_COLUMNS, pl.Float64)
    | {"n_right": pl.Int32, "n_wrong": pl.Int32},
    "prefix_completions": {"key": pl.String, "sample": pl.Int32}
    | {"completion": pl.String, "weight": pl.Float64, "reading": pl.String},
}

# The number of completions of an ambiguous prefix, and of a control's prefix. Its repr is in the cache key.
type SampleCounts = tuple[int, int]


class Settings(CausalSettings):
    completions: int = Field(32, ge=2, le=1000)
    # A control's prefix is nearly unambiguous, so it needs few samples.
    control_completions: int = Field(8, ge=2, le=1000)
    continuation_tokens: int = Field(6, ge=2, le=50)
    seed: int = Field(0, ge=0)
    parsers: list[ParserName] = Field(["en_core_web_trf"], min_length=1)
    parser_may_round: bool = True


def select_sentence_pairs(relations: Tables, sentences: pl.DataFrame, settings: Settings) -> Tables:
    """Join each experimental sentence to its control: its item's sentence at the contrast's second level."""
    spans = (
        relations["words"]
        .filter("in_effect_span")
        .group_by("sentence_id")
        .agg(first_word=pl.min("word_index"))
        .filter(pl.col("first_word") > 1)
    )
    experimental = select_experimental_sentences(sentences).join(
        spans, on="sentence_id", maintain_order="left"
    )
    pair_columns = ["study", "item", "cell"]
    controls = experimental.filter(contrast_sign=-1).select(
        *pair_columns, control_context="context", control="sentence", control_word="first_word"
    )
    # If two conditions have the same levels of all factors, the control is not unique.
    unique_controls = controls.unique(pair_columns, keep="none")
    pairs = experimental.join(unique_controls, on=pair_columns, maintain_order="left")
    sentence_columns = ["sentence_id", "context", "sentence", "stream", "first_word"]
    return {"sentences": pairs.select(*sentence_columns, pl.selectors.starts_with("control"))}


def run_measure(job: Job, settings: Settings) -> None:
    sample_counts = (settings.completions, settings.control_completions)
    prefix_word_count = pl.concat_str("context", "prefix").str.count_matches(" ")
    run_prefix_steps(
        job,
        sample_counts=dict.fromkeys(settings.parsers, max(sample_counts)),
        prefixes=pl.concat(_build_prefixes(job.inputs["sentences"], sample_counts)),
        sampling_step=partial(
            sample_guided_endings, max_new_tokens=settings.continuation_tokens, seed=settings.seed
        ),
        word_count=prefix_word_count + pl.col("samples") * settings.continuation_tokens,
        comparison_step=partial(classify_completions, sample_counts=sample_counts),
        allow_bfloat16=settings.parser_may_round,
    )


@step(version=1, storage_key=StorageKey("complete_prefixes", {"max_new_tokens": "pieces", "seed": "seed"}))
def sample_guided_endings(model: Model, prefixes: pl.DataFrame, max_new_tokens: int, seed: int) -> Tables:
    """Sample endings that don't start with punctuation, since the reader saw that the last word has none."""
    from gardenpath.models.continuations import SamplingOptions, continue_prefixes

    completions_by_key: dict[str, Completions] = {}
    for (sample_count,), group in prefixes.filter(pl.col("samples") > 0).group_by("samples"):
        options = SamplingOptions(sample_count, max_new_tokens, seed, allow_leading_punctuation=False)
        guides = [guide.split() for guide in group["guide"]]
        completions = continue_prefixes(
            model, split_prefixes(group), group["stream"].to_list(), options, guides
        )
        completions_by_key.update(zip(group["key"], completions, strict=True))
    return build_ending_table(prefixes["key"], completions_by_key, 1)


@step(version=1, storage_key=StorageKey("sort_completions", {"parses": "parses", "sample_counts": "sizes"}))
def classify_completions(sentences: pl.DataFrame, parses: Results, sample_counts: SampleCounts) -> Tables:
    rows: dict[str, list[tuple]] = defaultdict(list)
    for row, samples, control in read_parsed_completions(sentences, parses, sample_counts):
        key, prefix_length = row["key"], row["first_word"] - 1
        control_prefix = row["control"].split()[: row["control_word"] - 1]
        correct_arcs = project_control_arcs(
            row["sentence"].split()[:prefix_length], control_prefix, control.heads
        )
        readings = [classify_reading(sample.heads, prefix_length, correct_arcs) for sample in samples]
        rows["prefix_completions"] += [
            (key, number, sample.ending, sample.weight, reading)
            for number, (sample, reading) in enumerate(zip(samples, readings, strict=True), start=1)
        ]
        proportion = estimate_correct_proportion(readings, [sample.weight for sample in samples])
        # Both measures decrease with the proportion, so its upper bound gives their lower bounds.
        values = proportion.estimate, proportion.high, proportion.low
        bits = [proportion.convert_to_bits(value) for value in values]
        misled_proportions = [1 - value for value in values]
        counts = readings.count("right"), readings.count("wrong")
        rows["commitments"].append((key, prefix_length + 1, *bits, *misled_proportions, *counts))
    return build_tables(rows, SCHEMAS)


def read_parsed_completions(
    sentences: pl.DataFrame, parses: Results, sample_counts: SampleCounts
) -> list[tuple[dict, list[Sample], Sample]]:
    """Return each sentence's row, the parsed completions of its prefix, and the parse of its full control."""
    prefix_keys, control_keys = (rows["key"] for rows in _build_prefixes(sentences, sample_counts))
    samples = read_samples(parses, pl.concat([prefix_keys, control_keys]))
    rows = sentences.iter_rows(named=True)
    return [
        (row, samples[prefix_key], samples[control_key][0])
        for row, prefix_key, control_key in zip(rows, prefix_keys, control_keys, strict=True)
    ]


def _build_prefixes(
    sentences: pl.DataFrame, sample_counts: SampleCounts
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the prefixes to complete, guided by their controls', and the controls, which are only parsed."""

    def take_words_before(sentence_column: str, word_column: str) -> pl.Expr:
        return pl.col(sentence_column).str.split(" ").list.head(pl.col(word_column) - 1).list.join(" ")

    ambiguous_count, control_count = sample_counts
    prefix = take_words_before("sentence", "first_word")
    control_prefix = take_words_before("control", "control_word")
    is_control = (prefix == control_prefix) & (pl.col("context") == pl.col("control_context"))
    prefixes = sentences.select(
        "context",
        prefix=prefix,
        guide=pl.concat_str("control_context", control_prefix, separator=" "),
        samples=pl.when(is_control).then(control_count).otherwise(ambiguous_count),
        stream="stream",
    )
    controls = sentences.select(
        context=pl.lit(""), prefix="control", guide=pl.lit(""), samples=0, stream=pl.lit(0, pl.Int64)
    )
    return add_keys(prefixes, PREFIX_KEY_COLUMNS), add_keys(controls, PREFIX_KEY_COLUMNS)


MEASURE = Measure(
    heads=("causal",),
    settings=Settings,
    select=select_sentence_pairs,
    run=run_measure,
    steps=[sample_guided_endings, parse_endings, classify_completions],
    predictors={
        "commitment": Predictor("commitments", "commitment_bits", "bits", is_sentence_level=True),
        "misled_share": Predictor("commitments", "misled_share", is_sentence_level=True),
    },
    also_enabled_by=["reanalysis"],
)
