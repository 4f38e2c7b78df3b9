"""Sampled endings of a prefix, and their parses: the basis of the parse-based measures."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
import pyarrow as pa

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.store.keys import add_keys
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.models.completions import Completions, FillStrategy
    from gardenpath.models.loading import Model
    from gardenpath.models.parsers import ParserRuntime
    from gardenpath.store.shards import Results

PREFIX_KEY_COLUMNS = ("context", "prefix", "missing", "stream")
ENDING_SCHEMA = {"key": pl.String, "ending": pl.String, "weight": pl.Float64}


class Sample(NamedTuple):
    """One ending of a prefix, with the parse of the completed sentence."""

    ending: str
    weight: float
    heads: tuple[int, ...]
    labels: tuple[str, ...]


def explode_prefixes(sentences: pl.DataFrame, lengths: pl.Expr, reveal_length: bool) -> pl.DataFrame:
    """Return one row per sentence and prefix, where `lengths` lists a sentence's prefix lengths in words.

    The column `missing` counts the remaining words. Without `reveal_length`, it is capped at 1.
    """
    words = pl.col("sentence").str.split(" ")
    missing_count = words.list.len().cast(pl.Int64) - pl.col("prefix_length")
    prefixes = (
        sentences.with_columns(prefix_length=lengths)
        .explode("prefix_length")
        .select(
            "context",
            "prefix_length",
            "stream",
            sentence_key="key",
            prefix=words.list.head(pl.col("prefix_length")).list.join(" "),
            missing=missing_count if reveal_length else missing_count.clip(upper_bound=1),
        )
    )
    return add_keys(prefixes, PREFIX_KEY_COLUMNS)


def split_prefixes(prefixes: pl.DataFrame) -> list[list[str]]:
    """Return the words of each row's context and prefix."""
    return [f"{context} {prefix}".split() for context, prefix in prefixes.select("context", "prefix").rows()]


@step(
    version=2,
    storage_key=StorageKey(
        "complete_masks",
        {"sample_count": "samples", "strategy": "fill", "add_full_stop": "full_stop", "seed": "seed"},
    ),
)
def sample_masked_endings(
    model: Model,
    prefixes: pl.DataFrame,
    sample_count: int,
    strategy: FillStrategy,
    add_full_stop: bool,
    seed: int,
) -> Tables:
    from gardenpath.models.completions import Prefix, complete_prefixes

    incomplete = prefixes.filter(pl.col("missing") > 0)
    texts = map(tuple, split_prefixes(incomplete))
    inputs = list(map(Prefix, texts, incomplete["missing"], incomplete["stream"], strict=True))
    completions = (
        complete_prefixes(model, inputs, sample_count, strategy, add_full_stop, seed) if inputs else []
    )
    completions_by_key = dict(zip(incomplete["key"], completions, strict=True))
    return build_ending_table(prefixes["key"], completions_by_key, sample_count)


@step(
    version=2,
    storage_key=StorageKey(
        "continue_causally",
        {
            "sample_count": "samples",
            "max_new_tokens": "pieces",
            "seed": "seed",
            "allow_leading_punctuation": "punctuation_may_follow",
        },
    ),
)
def sample_causal_endings(
    model: Model,
    prefixes: pl.DataFrame,
    sample_count: int,
    max_new_tokens: int,
    seed: int,
    allow_leading_punctuation: bool,
) -> Tables:
    from gardenpath.models.continuations import SamplingOptions, continue_prefixes

    incomplete = prefixes.filter(pl.col("missing") > 0)
    options = SamplingOptions(sample_count, max_new_tokens, seed, allow_leading_punctuation)
    completions = continue_prefixes(
        model, split_prefixes(incomplete), incomplete["stream"].to_list(), options
    )
    completions_by_key = dict(zip(incomplete["key"], completions, strict=True))
    return build_ending_table(prefixes["key"], completions_by_key, sample_count)


@step(
    version=2,
    storage_key=StorageKey(
        "parse_endings", {"endings": "endings", "parser": "parser", "sample_count": "samples"}
    ),
)
def parse_endings(
    prefixes: pl.DataFrame, endings: Results, parser: str, sample_count: int, runtime: ParserRuntime
) -> Tables:
    """Parse each prefix with its first `sample_count` endings. The parser does not receive the context."""
    from gardenpath.models.parsers import parse_sentences

    rows = (
        endings.read_table("endings", prefixes["key"])
        .filter(pl.int_range(pl.len()).over("key") < sample_count)
        .join(prefixes.select("key", "prefix"), on="key", maintain_order="left")
    )
    sentences = [
        tuple(f"{prefix} {ending}".split()) for prefix, ending in rows.select("prefix", "ending").rows()
    ]
    parses = parse_sentences(parser, sentences, runtime)
    heads = pa.array([parses[words].heads for words in sentences], pa.list_(pa.int16()))
    labels = pa.array([parses[words].labels for words in sentences], pa.list_(pa.string()))
    return {"parses": rows.drop("prefix").with_columns(heads=pl.Series(heads), labels=pl.Series(labels))}


def read_samples_by_length(prefixes: pl.DataFrame, parses: Results) -> dict[str, dict[int, list[Sample]]]:
    """Read the parsed samples of `prefixes`, by sentence key and prefix length."""
    samples_by_key = read_samples(parses, prefixes["key"])
    samples: dict[str, dict[int, list[Sample]]] = defaultdict(dict)
    for sentence_key, length, key in prefixes.select("sentence_key", "prefix_length", "key").iter_rows():
        samples[sentence_key][length] = samples_by_key[key]
    return samples


def read_samples(parses: Results, keys: pl.Series) -> dict[str, list[Sample]]:
    samples_by_key = defaultdict(list)
    for key, ending, weight, heads, labels in parses.read_table("parses", keys).iter_rows():
        samples_by_key[key].append(Sample(ending, weight, tuple(heads), tuple(labels)))
    return samples_by_key


def build_ending_table(keys: pl.Series, completions: Mapping[str, Completions], sample_count: int) -> Tables:
    """Build the `endings` table. A key without `completions` is a full sentence, and gets empty endings."""
    empty_endings = ([""] * sample_count, [1.0] * sample_count)
    rows = [
        (key, *sample) for key in keys for sample in zip(*completions.get(key, empty_endings), strict=True)
    ]
    return {"endings": pl.DataFrame(rows, ENDING_SCHEMA, orient="row")}
