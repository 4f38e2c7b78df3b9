"""The steps of a parse-based measure: sample each prefix's endings, parse them, and compare the parses."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Annotated

import polars as pl
import pyarrow as pa
from pydantic import AfterValidator, Field, NonNegativeInt, PositiveInt

from gardenpath.jobs.steps import Step
from gardenpath.measures.base import PrefixSettings
from gardenpath.measures.distributions import Heads, estimate_distribution
from gardenpath.measures.parse_samples import Sample, parse_endings
from gardenpath.models.parser_files import is_transformer, validate_parser_name
from gardenpath.store.shards import Tables

if TYPE_CHECKING:
    from gardenpath.jobs.job import Job

ParserName = Annotated[str, AfterValidator(validate_parser_name)]
PARSED_WORDS_PER_SHARD = {"transformer": 12_000, "convolutional": 600_000}
COMPARED_PREFIXES_PER_SHARD = 2_000
TYPICAL_ENDING_WORDS = 6

WORD_SCHEMA = {"key": pl.String, "word_index": pl.Int32}
DISTRIBUTION_SCHEMA = {
    "key": pl.String,
    "prefix_length": pl.Int32,
    "heads": pl.List(pl.Int32),
    "labels": pl.List(pl.String),
    "probability": pl.Float64,
    "completion": pl.String,
}

# The heads of a prefix's words, and their labels if the measure uses them.
type PartialParse = tuple[Heads, tuple[str, ...] | None]


class ParsingSettings(PrefixSettings):
    completions: int = Field(50, ge=1, le=1000)
    seed: NonNegativeInt = 0
    parsers: list[ParserName] = Field(["en_core_web_sm"], min_length=1)
    # Limits a slow parser to the first few completions.
    parser_completions: dict[ParserName, PositiveInt] = Field({})

    def count_samples_by_parser(self) -> dict[str, int]:
        limit = self.completions
        return {parser: min(limit, self.parser_completions.get(parser, limit)) for parser in self.parsers}


def run_prefix_steps(
    job: Job,
    *,
    sample_counts: dict[str, int],
    prefixes: pl.DataFrame,
    sampling_step: Step,
    word_count: pl.Expr,
    comparison_step: Step,
    allow_bfloat16: bool = False,
) -> None:
    """Sample endings once, then parse and compare them once per parser.

    Args:
        job: The job, whose inputs have a `sentences` table.
        sample_counts: The number of endings to parse per prefix, by parser name.
        prefixes: The inputs of `sampling_step`.
        sampling_step: The model step that returns the `endings` table.
        word_count: The number of words that the model processes for each row of `prefixes`.
        comparison_step: The step that computes the published tables from the sentences and `parses`.
        allow_bfloat16: Whether a transformer parser may multiply in bfloat16.
    """
    sentences = job.inputs["sentences"]
    prefixes = prefixes.drop("sentence_key", "prefix_length", strict=False)
    endings = job.run_model("endings", prefixes, sampling_step, word_count)
    for parser, sample_count in sample_counts.items():
        parses = job.run_parser(
            parser,
            allow_bfloat16,
            prefixes,
            partial(parse_endings, endings=endings, parser=parser, sample_count=sample_count),
            row_cost=(pl.col("prefix").str.count_matches(" ") + TYPICAL_ENDING_WORDS) * sample_count,
            max_shard_cost=PARSED_WORDS_PER_SHARD[
                "transformer" if is_transformer(parser) else "convolutional"
            ],
        )
        comparisons = job.run_step(
            f"words-{parser}",
            sentences,
            partial(comparison_step, parses=parses),
            row_cost=pl.lit(len(prefixes) / len(sentences)),
            max_shard_cost=COMPARED_PREFIXES_PER_SHARD,
        )
        job.publish_results(comparisons, parser=parser)


def build_tables(rows: dict[str, list[tuple]], schemas: dict[str, dict]) -> Tables:
    """Convert `rows` to frames through Arrow, which is many times faster than Polars for list values."""
    tables = {}
    for name, schema in schemas.items():
        arrow_schema = pl.DataFrame(schema=schema).to_arrow(compat_level=pl.CompatLevel.oldest()).schema
        arrays = [
            pa.array([row[index] for row in rows[name]], field.type)
            for index, field in enumerate(arrow_schema)
        ]
        tables[name] = pl.DataFrame(pa.table(arrays, schema=arrow_schema))
    return tables


def generate_distribution_rows(
    key: str, length: int, samples: list[Sample], truncate_parse: Callable[[Sample, int], PartialParse]
) -> Iterator[tuple[object, ...]]:
    """Yield a DISTRIBUTION_SCHEMA row per partial parse of a prefix, with its first ending as an example."""
    examples = {truncate_parse(sample, length): sample.ending for sample in reversed(samples)}
    for parse, probability in estimate_distribution(
        samples, lambda sample: truncate_parse(sample, length)
    ).items():
        yield key, length, *parse, probability, examples[parse]
