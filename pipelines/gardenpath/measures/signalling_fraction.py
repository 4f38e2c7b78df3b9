"""The signalling fraction, SF (Wang and Sadrzadeh): how much a new word changes the parse distribution.

A masked model completes each prefix to the sentence's length. Each completion is parsed, and the heads of the
prefix's words form a partial parse. SF compares the distributions of partial parses before and after a word.
"""

from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING, Literal

import polars as pl
from pydantic import Field

from gardenpath.jobs.steps import StorageKey, step
from gardenpath.measures.base import Measure, Predictor
from gardenpath.measures.distributions import (
    Heads,
    compute_signalling_fraction,
    compute_total_variation,
    estimate_distribution,
    solve_signalling_fraction,
)
from gardenpath.measures.parse_samples import (
    Sample,
    explode_prefixes,
    parse_endings,
    read_samples_by_length,
    sample_masked_endings,
)
from gardenpath.measures.prefix_steps import (
    DISTRIBUTION_SCHEMA,
    WORD_SCHEMA,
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

SAMPLE_SIZES = (5, 10, 25, 50, 100, 250, 500)
SCHEMAS: dict[str, dict] = {
    "parse_distributions": DISTRIBUTION_SCHEMA,
    "sentence_parses": {"key": pl.String, "heads": pl.List(pl.Int32), "labels": pl.List(pl.String)},
    "signalling_fractions": WORD_SCHEMA
    | {"signalling_fraction": pl.Float64, "window_signalling_fraction": pl.Float64},
    "signalling_samples": WORD_SCHEMA
    | {"completions": pl.Int32, "signalling_fraction": pl.Float64, "noise_floor": pl.Float64},
}


class Settings(ParsingSettings):
    fill: Literal["independent", "zipped", "left_to_right"] = "independent"
    full_stop: bool = True
    window: int = Field(2, ge=2, le=20)


def run_measure(job: Job, settings: Settings) -> None:
    sampling_step = partial(
        sample_masked_endings,
        sample_count=settings.completions,
        strategy=settings.fill,
        add_full_stop=settings.full_stop,
        seed=settings.seed,
    )
    word_count = pl.concat_str("context", "prefix").str.count_matches(" ") + pl.col("missing") + 3
    if settings.fill == "left_to_right":
        word_count *= pl.col("missing") * settings.completions
    run_prefix_steps(
        job,
        sample_counts=settings.count_samples_by_parser(),
        prefixes=_build_prefixes(job.inputs["sentences"], settings.window),
        sampling_step=sampling_step,
        word_count=word_count,
        comparison_step=partial(
            compare_prefixes, window=settings.window, is_random=settings.fill != "zipped"
        ),
    )


@step(
    version=2,
    storage_key=StorageKey(
        "compare_prefixes", {"parses": "parses", "window": "window", "is_random": "sampled"}
    ),
)
def compare_prefixes(sentences: pl.DataFrame, parses: Results, window: int, is_random: bool) -> Tables:
    """Compute SF at each measured word.

    `window` is the number of prefixes that the window SF compares. If the completions are a random sample
    (`is_random`), SF and its noise floor are also computed at smaller sample sizes.
    """
    rows: dict[str, list[tuple]] = defaultdict(list)
    samples_by_sentence = read_samples_by_length(_build_prefixes(sentences, window), parses)
    for key, first_word, last_word in sentences.select("key", "first_word", "last_word").iter_rows():
        samples = samples_by_sentence[key]
        full_sentence = samples[max(samples)][0]
        rows["sentence_parses"].append((key, full_sentence.heads, full_sentence.labels))
        # The empty prefix has a single parse, the empty one.
        family: dict[int, dict[Heads, float]] = {0: {(): 1.0}}
        for length, prefix_samples in samples.items():
            rows["parse_distributions"] += generate_distribution_rows(
                key, length, prefix_samples, _truncate_parse
            )
            family[length] = _estimate_head_distribution(prefix_samples, length)
        for word_index in range(first_word, last_word + 1):
            members = [family[length] for length in range(max(0, word_index - window + 1), word_index + 1)]
            fraction = compute_signalling_fraction(*members[-2:])
            window_fraction = solve_signalling_fraction(members) if window > 2 else None
            rows["signalling_fractions"].append((key, word_index, fraction, window_fraction))
            if is_random and word_index > 1:
                size_rows = _compare_sample_sizes(samples[word_index - 1], samples[word_index], word_index)
                rows["signalling_samples"] += [(key, word_index, *row) for row in size_rows]
    return build_tables(rows, SCHEMAS)


def _compare_sample_sizes(
    before: list[Sample], after: list[Sample], word_index: int
) -> list[tuple[int, float, float | None]]:
    """Return each sample size, its SF and its noise floor: the distance between two samples of a prefix."""
    rows = []
    for size in sorted({size for size in SAMPLE_SIZES if size < len(before)} | {len(before)}):
        shorter = _estimate_head_distribution(before[:size], word_index - 1)
        longer = _estimate_head_distribution(after[:size], word_index)
        noise_floor = None
        if 2 * size <= len(before):
            replicate = _estimate_head_distribution(before[size : 2 * size], word_index - 1)
            noise_floor = compute_total_variation(shorter, replicate)
        rows.append((size, compute_signalling_fraction(shorter, longer), noise_floor))
    return rows


def _truncate_parse(sample: Sample, length: int) -> PartialParse:
    return sample.heads[:length], None


def _estimate_head_distribution(samples: list[Sample], length: int) -> dict[Heads, float]:
    return estimate_distribution(samples, lambda sample: sample.heads[:length])


def _build_prefixes(sentences: pl.DataFrame, window: int) -> pl.DataFrame:
    """Return the prefixes in the window of each measured word, and the full sentence."""
    window_lengths = pl.int_ranges((pl.col("first_word") - window + 1).clip(1), pl.col("last_word") + 1)
    sentence_length = pl.col("sentence").str.count_matches(" ").cast(pl.Int64) + 1
    lengths = pl.concat_list(window_lengths, sentence_length).list.unique().list.sort()
    return explode_prefixes(sentences, lengths, reveal_length=True)


MEASURE = Measure(
    heads=("masked",),
    settings=Settings,
    select=select_word_spans,
    run=run_measure,
    steps=[sample_masked_endings, parse_endings, compare_prefixes],
    predictors={
        name: Predictor("signalling_fractions", name, is_by_product=name != "signalling_fraction")
        for name in ("signalling_fraction", "window_signalling_fraction")
    },
)
