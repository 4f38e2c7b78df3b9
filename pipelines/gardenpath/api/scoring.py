"""Scores sentences and answers questions without a repo, using the same measures as the pipeline."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from gardenpath import layout, text
from gardenpath.errors import GardenpathError
from gardenpath.garbage_collection import reduce_garbage_collection
from gardenpath.jobs.job import Job
from gardenpath.measures.base import Measure, PrefixSettings, get_start_token
from gardenpath.measures.registry import list_user_measures, load_measure
from gardenpath.measures.selection import MAX_PARSED_WORDS, add_noise_streams
from gardenpath.models.compute import Compute
from gardenpath.models.hub import Checkpoint, Head, Precision, find_checkpoint
from gardenpath.params import validate_settings
from gardenpath.store.keys import add_keys

WORD_MEASURES = ("surprisal", "sf", "reanalysis")
MEASURE_ALIASES = {"sf": "signalling_fraction"}
CAUSAL_MODEL = "openai-community/gpt2"
MASKED_MODEL = "google-bert/bert-base-cased"
QA_MODEL = "deepset/roberta-base-squad2"
FILE_NAME_PATTERN = re.compile(r".+\.(csv|tsv|txt|xlsx|parquet)", re.IGNORECASE)
SENTENCE_WORDS = pl.col("sentence").str.split(" ")

_find_checkpoint_cached = lru_cache(maxsize=64)(find_checkpoint)


def score(
    sentences: str | Sequence[str] | pl.DataFrame | Path,
    measure: str = "surprisal",
    model: str | None = None,
    *,
    revision: str = "main",
    region_mark: str = text.REGION_MARK,
    device: str = "auto",
    precision: Precision = "float32",
    **settings: Any,
) -> pl.DataFrame:
    """Score each word of each sentence with a language model.

    Args:
        sentences: A sentence, a list of sentences, a Polars or pandas frame, or the path of a .csv, .tsv,
            .txt, .xlsx or .parquet file. A table needs a `sentence` column. Its optional `context` column
            precedes the sentence in the model's input, and is not scored. For `sf` and `reanalysis`,
            sentences with the same value in an optional `item` column share their sampling noise.
        measure: `surprisal`, `sf` (the signalling fraction), `reanalysis` or, inside a repo, the name of a
            file in its measures/ directory.
        model: A Hugging Face id, or a model's directory. The default is `openai-community/gpt2`, or
            `google-bert/bert-base-cased` for a measure that does not support causal models. With a masked
            model, `surprisal` returns pseudo-surprisal.
        revision: The model's branch, tag or commit.
        region_mark: The string that separates regions in a sentence. It is treated as a space.
        device: `auto`, `cpu`, `mps`, `cuda` or `cuda:N`. `auto` uses an accelerator if there is one.
        precision: `float32`, or `bfloat16`, which is less accurate.
        **settings: The settings of the measure's section in params.yaml, such as `completions=100`.

    Returns:
        A frame with one row per word: the input's columns, the one-based `word_index`, `word`, and the
        measure's columns. An input column that has the name of a result column gets the prefix `input_`.

    Raises:
        GardenpathError: If the measure does not exist, a setting is invalid, a sentence is empty or too long,
            the device is unavailable, or the model cannot be loaded or does not support the measure.

    Example:
        import gardenpath
        words = gardenpath.score("While the man hunted the deer ran away.")
        words.filter(word="ran").select("word_index", "surprisal_bits")
    """
    repo = layout.find_enclosing_repo()
    _validate_measure_name(measure, repo)
    stage = MEASURE_ALIASES.get(measure, measure)
    selected_measure = load_measure(stage, repo)
    is_parse_based = issubclass(selected_measure.settings, PrefixSettings)
    input_table, source = _read_input_table(sentences)
    max_words = MAX_PARSED_WORDS if is_parse_based else text.MAX_WORDS
    texts = _normalize_texts(input_table, source, region_mark, max_words)
    if is_parse_based:
        input_name = "sentences"
        inputs = add_noise_streams(texts, _infer_items(input_table))
        inputs = inputs.with_columns(first_word=1, last_word=SENTENCE_WORDS.list.len())
    else:
        input_name, inputs = "texts", texts.select("context", parts=pl.concat_list("sentence"))
    inputs = add_keys(inputs, inputs.columns)
    default_model = CAUSAL_MODEL if "causal" in selected_measure.heads else MASKED_MODEL
    runner = _MeasureRunner(model or default_model, revision, device, precision, settings)
    output_table = next(iter(selected_measure.predictors.values())).table
    values = runner.run_measure(stage, selected_measure, input_name, inputs, output_table)
    values = values.drop("part", strict=False).rename({"value": stage}, strict=False)
    if stage == "signalling_fraction" and settings.get("window", 2) == 2:
        values = values.drop("window_signalling_fraction")
    words = texts.select(
        row=pl.int_range(pl.len()),
        key=inputs["key"],
        word_index=pl.int_ranges(1, SENTENCE_WORDS.list.len() + 1),
        word=SENTENCE_WORDS,
    ).explode("word_index", "word")
    values = values.cast({"word_index": pl.Int64})
    words = words.join(values, on=["key", "word_index"], how="left", maintain_order="left")
    return _append_result_columns(input_table[words["row"]], words.drop("row", "key"))


def answer(
    sentences: str | Sequence[str] | pl.DataFrame | Path,
    questions: str | Sequence[str] | None = None,
    model: str = QA_MODEL,
    *,
    revision: str = "main",
    device: str = "auto",
    precision: Precision = "float32",
    **settings: Any,
) -> pl.DataFrame:
    """Answer comprehension questions about sentences with a language model.

    Args:
        sentences: A sentence, a list of sentences, a Polars or pandas frame, or the path of a .csv, .tsv,
            .txt, .xlsx or .parquet file. A table needs a `sentence` column. For a yes/no question, its
            optional `context` column precedes the sentence.
        questions: One question for all sentences, one question per sentence, or several questions about a
            single sentence. If it is None, the table's `question` column is used.
        model: A Hugging Face id, or a model's directory. An extractive question-answering model answers with
            a span of the sentence. A causal or encoder-decoder model answers Yes or No.
        revision: The model's branch, tag or commit.
        device: `auto`, `cpu`, `mps`, `cuda` or `cuda:N`. `auto` uses an accelerator if there is one.
        precision: `float32`, or `bfloat16`, which is less accurate.
        **settings: The settings of the `qa` section in params.yaml for an extractive model, such as
            `max_answer_tokens=5`, or otherwise those of the `yes_no` section, such as `remove_bias=False`.

    Returns:
        A frame with one row per question: the input's columns and `answer`. An extractive model adds
        `answer_start`, a character offset, and `probability`. Other models add `p_yes` and its related
        probabilities. An input column that has the name of a result column gets the prefix `input_`.

    Raises:
        GardenpathError: If a sentence has no question, the numbers of sentences and questions differ, a
            setting is invalid, a sentence is empty or too long, the device is unavailable, or the model
            cannot be loaded or cannot answer questions.

    Example:
        import gardenpath
        sentence = "While the man hunted the deer ran away."
        gardenpath.answer(sentence, "Who ran away?")["answer"]
        gardenpath.answer(sentence, "Did the man hunt the deer?", "google/flan-t5-base")["p_yes"]
    """
    input_table, source = _read_input_table(sentences)
    if questions is not None:
        input_table = _add_questions(input_table, questions)
    question_column = next((column for column in input_table if column.name.lower() == "question"), None)
    if question_column is None or (question_column.fill_null("").str.strip_chars() == "").any():
        raise GardenpathError(f"{source}: every sentence needs a question")
    inputs = _normalize_texts(input_table, source, text.REGION_MARK, text.MAX_WORDS)
    inputs = inputs.with_columns(question=question_column)
    inputs = add_keys(inputs, inputs.columns)
    runner = _MeasureRunner(model, revision, device, precision, settings)
    if runner.resolve_checkpoint(("qa", "causal", "seq2seq")).head == "qa":
        answers = runner.run_measure("qa", load_measure("qa"), "questions", inputs, "model_answers")
    else:
        answers = runner.run_measure("yes_no", load_measure("yes_no"), "questions", inputs, "yes_no_answers")
        label = pl.when(pl.col("p_yes") > 0.5).then(pl.lit("Yes")).otherwise(pl.lit("No"))
        answers = answers.select(label.alias("answer"), pl.all())
    answers = inputs.select("key").join(answers, on="key", maintain_order="left")
    return _append_result_columns(input_table, answers.drop("key"))


@dataclass(frozen=True)
class _MeasureRunner:
    model: str
    revision: str
    device: str
    precision: Precision
    settings: dict[str, Any]

    def resolve_checkpoint(self, heads: tuple[Head, ...]) -> Checkpoint:
        # A local model is not cached, since it may be retrained between calls.
        finder = find_checkpoint if Path(self.model).is_dir() else _find_checkpoint_cached
        return replace(finder(self.model, self.revision, heads), device=self.device, precision=self.precision)

    @reduce_garbage_collection()
    def run_measure(
        self, stage: str, measure: Measure, input_name: str, inputs: pl.DataFrame, output_table: str
    ) -> pl.DataFrame:
        """Run `measure` in memory with `inputs` as its table `input_name`, and return its `output_table`."""
        compute = validate_settings(Compute, {"device": self.device, "precision": self.precision}, stage)
        settings = validate_settings(measure.settings, self.settings, stage)
        if len(parsers := getattr(settings, "parsers", ())) > 1:
            raise GardenpathError(f"{stage}: parsers: expected one parser, got {', '.join(parsers)}")
        checkpoint = self.resolve_checkpoint(measure.heads).override_start_token(get_start_token(settings))
        job = Job(stage, checkpoint, {input_name: inputs}, compute)
        measure.run(job, settings)
        results, _ = job.published_results[0]
        return results.read_table(output_table, inputs["key"])


def _validate_measure_name(name: str, repo: Path | None) -> None:
    if name == "commitment":
        raise GardenpathError(
            "commitment needs each item's control sentence: `gardenpath add` the items to a repo, and run it"
        )
    valid_names = [*WORD_MEASURES, *(list_user_measures(repo) if repo else ())]
    if name not in valid_names:
        raise GardenpathError(f"there is no measure {name}; choose from {', '.join(valid_names)}")


def _read_input_table(sentences: str | Sequence[str] | pl.DataFrame | Path) -> tuple[pl.DataFrame, str]:
    """Return `sentences` as a frame, and the name of their source for error messages."""
    if isinstance(sentences, Path) or (isinstance(sentences, str) and FILE_NAME_PATTERN.fullmatch(sentences)):
        from gardenpath.studies.table_files import read_sentences

        return read_sentences(Path(sentences)), str(sentences)
    if hasattr(sentences, "columns"):
        # This includes a pandas frame, which would otherwise be read as a list of its column names.
        table = pl.DataFrame(sentences)
    else:
        values = [sentences] if isinstance(sentences, str) else list(sentences)
        table = pl.DataFrame({"sentence": values}, schema={"sentence": pl.String})
    if table.schema.get("sentence") != pl.String or table.is_empty():
        raise GardenpathError(
            "there are no sentences: pass a string, a list, or a frame with a string column `sentence`"
        )
    return table, "input"


def _add_questions(table: pl.DataFrame, questions: str | Sequence[str]) -> pl.DataFrame:
    if isinstance(questions, str):
        return table.with_columns(question=pl.lit(questions))
    if len(table) == 1:
        table = table[[0] * len(questions)]
    elif len(table) != len(questions):
        raise GardenpathError(f"there are {len(table)} sentences and {len(questions)} questions")
    return table.with_columns(question=pl.Series(questions, dtype=pl.String))


def _normalize_texts(table: pl.DataFrame, source: str, region_mark: str, max_words: int) -> pl.DataFrame:
    """Validate the `context` and `sentence` columns, and return them without region marks or extra spaces."""
    if not region_mark.strip():
        raise GardenpathError(f"region_mark must be a visible character, such as /, not {region_mark!r}")
    contexts = table["context"] if "context" in table.columns else [""] * len(table)
    rows = []
    for number, (context, sentence) in enumerate(zip(contexts, table["sentence"], strict=True), start=1):
        context_words = text.split_words(context or "", region_mark)
        words = text.split_words(sentence or "", region_mark)
        if not 0 < len(words) <= max_words or len(context_words) > text.MAX_WORDS:
            raise GardenpathError(
                f"{source}, sentence {number}: {len(words):,} words "
                f"and {len(context_words):,} context words; this measure accepts 1 to {max_words:,} words "
                f"and at most {text.MAX_WORDS:,} context words"
            )
        if max(map(len, context_words + words)) > text.MAX_WORD_CHARACTERS:
            raise GardenpathError(
                f"{source}, sentence {number}: a word is over {text.MAX_WORD_CHARACTERS:,} characters"
            )
        rows.append((" ".join(context_words), " ".join(words)))
    return pl.DataFrame(rows, ["context", "sentence"], orient="row")


def _infer_items(table: pl.DataFrame) -> pl.Expr:
    """Return each sentence's `item`, or its first two words if it has none.

    The sentences of an item share their sampling noise, so equal prefixes get equal values.
    """
    item_columns = (pl.lit(column.cast(pl.String)) for column in table if column.name.lower() == "item")
    return pl.coalesce(*item_columns, SENTENCE_WORDS.list.head(2).list.join(" "))


def _append_result_columns(input_table: pl.DataFrame, results: pl.DataFrame) -> pl.DataFrame:
    """Append `results`. An input column of the same name, such as an answer key, gets the prefix input_."""
    new_names = {name: f"input_{name}" for name in results.columns if name in input_table.columns}
    return input_table.rename(new_names).hstack(results)
