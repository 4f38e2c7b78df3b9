"""The workloads. gardenpath and the peer each return a list; the lists must agree within a tolerance."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import polars as pl

import gardenpath
from benchmarks import inputs
from gardenpath.measures import roles

GPT2, BERT, QA_MODEL = "openai-community/gpt2", "google-bert/bert-base-cased", "deepset/roberta-base-squad2"
# The two tools overlap their windows differently, so only the first window's words can agree.
FIRST_WINDOW_WORDS = 700
PROBE_SETTINGS = roles.Settings(words_per_role=2500, splits=3)


@dataclass(frozen=True)
class Workload:
    """One computation, implemented with gardenpath and with a peer tool.

    Attributes:
        build_input: Returns the input table.
        run_gardenpath: Computes the values from the input table.
        set_up_peer: Takes the module `benchmarks.peers`, the input table, and whether to tune the batch
            size, and returns the function to time.
        tolerance: The maximum difference between the two tools' values.
        cli_arguments: The `gardenpath` command that computes the same from a file, if there is one.
        needs_old_transformers: Whether the peer requires transformers 5.2.
    """

    build_input: Callable[[], pl.DataFrame]
    run_gardenpath: Callable[[pl.DataFrame], list]
    set_up_peer: Callable[[Any, pl.DataFrame, bool], Callable[[], list]]
    tolerance: float
    cli_arguments: tuple[str, ...] = ()
    needs_old_transformers: bool = False


def _build_surprisal_workload(study_name: str, sentence_count: int | None) -> Workload:
    def sum_surprisals(table: pl.DataFrame) -> list[float]:
        by_sentence = gardenpath.score(table).group_by("sentence", maintain_order=True)
        return by_sentence.agg(bits=pl.sum("uncorrected_surprisal_bits"))["bits"].to_list()

    return Workload(
        partial(inputs.load_sentences, study_name, sentence_count),
        sum_surprisals,
        lambda peers, table, tune: peers.set_up_minicons(GPT2, table["sentence"].to_list(), tune),
        tolerance=0.005,
        cli_arguments=("score",),
    )


def _build_long_text_workload(story_count: int) -> Workload:
    def compute_surprisals(table: pl.DataFrame) -> list[float]:
        words = gardenpath.score(table).filter(pl.col("word_index") <= FIRST_WINDOW_WORDS)
        return words["surprisal_bits"].to_list()

    return Workload(
        partial(inputs.load_stories, story_count),
        compute_surprisals,
        lambda peers, table, _: peers.set_up_wordsprobability(
            table["sentence"].to_list(), FIRST_WINDOW_WORDS
        ),
        tolerance=0.005,
        cli_arguments=("score",),
        needs_old_transformers=True,
    )


def _build_qa_workload(question_count: int) -> Workload:
    return Workload(
        partial(inputs.load_questions, question_count),
        lambda table: [answer.strip(".") for answer in gardenpath.answer(table, model=QA_MODEL)["answer"]],
        lambda peers, table, tune: peers.set_up_qa_pipeline(QA_MODEL, table, tune),
        # The proportion of answers that may differ: the peer sums the scores of spans with the same text.
        tolerance=0.05,
        cli_arguments=("answer",),
        needs_old_transformers=True,
    )


def _sample_probe_corpus() -> pl.DataFrame:
    relations = inputs.load_study_relations("ewt_propbank")
    corpus = roles.select_stimuli_and_corpora(relations, relations["sentences"], PROBE_SETTINGS)["corpora"]
    return corpus.drop("study").explode(pl.selectors.all())


def _compute_probe_accuracies(words: pl.DataFrame) -> list[float]:
    from gardenpath.jobs.job import Job
    from gardenpath.models.compute import Compute
    from gardenpath.models.hub import find_checkpoint

    corpus = words.select(pl.all().implode(), key=pl.lit("corpus"))
    job = Job("roles", find_checkpoint(BERT, "main", ("any",)), {"corpora": corpus}, Compute(device="cpu"))
    roles.run_measure(job, PROBE_SETTINGS)
    results, _ = job.published_results[0]
    return (
        results.read_table("probe_fits", corpus["key"])
        .sort("role", "layer", "seed", "word_set")["accuracy"]
        .to_list()
    )


def _build_signalling_workload(
    parser: str, sentence_count: int, sample_count: int, use_pipe: bool = True
) -> Workload:
    """Build an SF workload. With `use_pipe`, the peer batches with `nlp.pipe`, and the CLI is timed too."""

    def compute_fractions(table: pl.DataFrame) -> list[float]:
        words = gardenpath.score(table, "sf", parsers=[parser], completions=sample_count)
        return words["signalling_fraction"].to_list()

    cli_arguments = (
        "score",
        "--measure=sf",
        f"--set=parsers=[{parser}]",
        f"--set=completions={sample_count}",
    )
    return Workload(
        partial(inputs.load_sentences, "starter", sentence_count),
        compute_fractions,
        lambda peers, table, _: peers.set_up_signalling_fraction(
            BERT, parser, table["sentence"].to_list(), sample_count, use_pipe
        ),
        # The parser may resolve a near tie differently in one sample.
        tolerance=1.01 / sample_count,
        cli_arguments=cli_arguments if use_pipe else (),
    )


WORKLOADS = {
    "surprisal-factorial": _build_surprisal_workload("syntaxgym", None),
    "surprisal-unrelated": _build_surprisal_workload("natural_stories", 150),
    "surprisal-small": _build_surprisal_workload("starter", 6),
    "surprisal-long": _build_long_text_workload(2),
    "qa": _build_qa_workload(800),
    "qa-small": _build_qa_workload(10),
    "probes": Workload(
        _sample_probe_corpus,
        _compute_probe_accuracies,
        lambda peers, table, _: peers.set_up_scikit_learn_probes(BERT, table, range(PROBE_SETTINGS.splits)),
        # The peer includes a word's punctuation in its vector, and has a looser convergence tolerance.
        tolerance=0.02,
    ),
    "sf-sm": _build_signalling_workload("en_core_web_sm", 16, 50),
    "sf-sm-small": _build_signalling_workload("en_core_web_sm", 2, 50),
    "sf-sm-calls": _build_signalling_workload("en_core_web_sm", 2, 50, use_pipe=False),
    "sf-trf": _build_signalling_workload("en_core_web_trf", 2, 50),
    "sf-trf-calls": _build_signalling_workload("en_core_web_trf", 1, 10, use_pipe=False),
}
