"""Reanalysis: the expected number of arcs between earlier words that a new word undoes.

A causal model continues each prefix, and each continuation is parsed. An earlier word's arc is its head and
label. The arc is built if its head is another word of the prefix. A word whose head is still to come has no
arc to undo. Neither has a root, which is often just a word whose head lies beyond the truncated continuation.
A new word's cost is the probability that built arcs lose when it is read. Nothing is fitted to reading times.
"""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import polars as pl
from pydantic import Field

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import CausalSettings, Measure, Predictor
from gardenpath.measures.distributions import estimate_distribution
from gardenpath.measures.parse_samples import (
    Sample,
    explode_prefixes,
    parse_endings,
    read_samples_by_length,
    sample_causal_endings,
)
from gardenpath.measures.prefix_steps import (
    DISTRIBUTION_SCHEMA,
    WORD_SCHEMA,
    ParserName,
    ParsingSettings,
    PartialParse,
    build_tables,
    generate_distribution_rows,
    run_prefix_steps,
)
from gardenpath.measures.selection import select_word_spans
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job
    from gardenpath.store.shards import Results

SCHEMAS: dict[str, dict] = {
    "parse_distributions": DISTRIBUTION_SCHEMA,
    "reanalysis_costs": WORD_SCHEMA | {"reanalysis": pl.Float64},
    "arc_changes": WORD_SCHEMA
    | {"dependent_index": pl.Int32, "change": pl.Float64}
    | {"old_head": pl.Int32, "old_label": pl.String, "new_head": pl.Int32, "new_label": pl.String},
}

# A word's head and dependency label.
type Arc = tuple[int, str]


class ArcChange(NamedTuple):
    dependent_index: int
    # The total probability that the dependent's built arcs lose.
    loss: float
    # The built arc with the largest loss, and the arc with the largest gain.
    old_arc: Arc
    new_arc: Arc


class Settings(ParsingSettings, CausalSettings):
    completions: int = Field(12, ge=1, le=1000)
    continuation_tokens: int = Field(8, ge=2, le=50)
    punctuation_may_follow: bool = True
    parsers: list[ParserName] = Field(["en_core_web_trf"], min_length=1)


def run_measure(job: Job, settings: Settings) -> None:
    sampling_step = partial(
        sample_causal_endings,
        sample_count=settings.completions,
        max_new_tokens=settings.continuation_tokens,
        seed=settings.seed,
        allow_leading_punctuation=settings.punctuation_may_follow,
    )
    prefix_word_count = pl.concat_str("context", "prefix").str.count_matches(" ")
    run_prefix_steps(
        job,
        sample_counts=settings.count_samples_by_parser(),
        prefixes=build_prefixes(job.inputs["sentences"]),
        sampling_step=sampling_step,
        word_count=prefix_word_count + settings.completions * settings.continuation_tokens,
        comparison_step=compare_prefixes,
    )


@step(version=2, storage_key=StorageKey("compare_prefixes", {"parses": "parses"}))
def compare_prefixes(sentences: pl.DataFrame, parses: Results) -> Tables:
    rows: dict[str, list[tuple]] = defaultdict(list)
    samples_by_sentence = read_samples_by_length(build_prefixes(sentences), parses)
    for key, first_word, last_word in sentences.select("key", "first_word", "last_word").iter_rows():
        samples = samples_by_sentence[key]
        for length, prefix_samples in samples.items():
            rows["parse_distributions"] += generate_distribution_rows(
                key, length, prefix_samples, _truncate_parse
            )
        for word_index in range(first_word, last_word + 1):
            changes = find_arc_changes(samples.get(word_index - 1, []), samples[word_index], word_index)
            rows["reanalysis_costs"].append((key, word_index, sum(change.loss for change in changes)))
            rows["arc_changes"] += [
                (key, word_index, dependent_index, loss, *old_arc, *new_arc)
                for dependent_index, loss, old_arc, new_arc in changes
            ]
    return build_tables(rows, SCHEMAS)


def find_arc_changes(before: list[Sample], after: list[Sample], word_index: int) -> list[ArcChange]:
    """Find the earlier words whose built arcs lose probability from `before` to `after` `word_index`."""
    changes = []
    for dependent_index in range(1, word_index):
        get_arc = partial(_get_arc, dependent_index=dependent_index, max_head=word_index)
        old, new = estimate_distribution(before, get_arc), estimate_distribution(after, get_arc)
        losses = {arc: old.get(arc, 0.0) - new.get(arc, 0.0) for arc in old | new}
        built_arc_losses = {
            (head, label): loss
            for (head, label), loss in losses.items()
            if head != dependent_index and head < word_index and loss > 1e-9
        }
        if built_arc_losses:
            old_arc = max(built_arc_losses, key=built_arc_losses.__getitem__)
            new_arc = min(losses, key=losses.__getitem__)
            changes.append(ArcChange(dependent_index, sum(built_arc_losses.values()), old_arc, new_arc))
    return changes


def _get_arc(sample: Sample, dependent_index: int, max_head: int) -> Arc:
    return min(sample.heads[dependent_index - 1], max_head), sample.labels[dependent_index - 1]


def _truncate_parse(sample: Sample, length: int) -> PartialParse:
    """Return the first `length` arcs, with all later heads merged into `length + 1`."""
    return tuple(min(head, length + 1) for head in sample.heads[:length]), sample.labels[:length]


def build_prefixes(sentences: pl.DataFrame) -> pl.DataFrame:
    """Return the prefixes that end just before and at each measured word."""
    lengths = pl.int_ranges((pl.col("first_word") - 1).clip(1), pl.col("last_word") + 1)
    return explode_prefixes(sentences, lengths, reveal_length=False)


MEASURE = Measure(
    heads=("causal",),
    settings=Settings,
    select=select_word_spans,
    run=run_measure,
    steps=[sample_causal_endings, parse_endings, compare_prefixes],
    predictors={"reanalysis": Predictor("reanalysis_costs", "reanalysis", "arcs")},
)
