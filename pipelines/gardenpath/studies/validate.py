"""Validates that a study's tables are consistent with each other and with study.yaml.

Each table's validator takes that table's file, the study, and the words of the study's sentences.
"""

from collections.abc import Mapping
from itertools import product
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies import formulas
from gardenpath.studies.cells import TableFile, parse_cells
from gardenpath.studies.format import EXPERIMENTAL, LEVEL, SETTINGS_FILE, TABLES, Study, get_table_format
from gardenpath.studies.plan_checks import validate_plan
from gardenpath.studies.settings import RESERVED_NAMES, StudySettings, is_variable_name
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.studies.words import SENTENCE_KEY, split_sentences
from gardenpath.text import MAX_WORD_CHARACTERS, MAX_WORDS, split_regions

MISSING_ITEM_MESSAGE = "sentences.csv has no item {item}"
MISSING_SENTENCE_MESSAGE = "sentences.csv has no item {item} in condition {condition}"


def validate_study(directory: Path, settings: StudySettings, raw_tables: Mapping[str, pl.DataFrame]) -> Study:
    """Validate `raw_tables`, which have ROW_NUMBER columns. Errors name the files in `directory`."""
    files = {
        name: parse_cells(directory / f"{name}.csv", raw_tables.get(name), get_table_format(name, settings))
        for name in TABLES
    }
    tables = {name: file.rows.drop(ROW_NUMBER) for name, file in files.items()}
    study = Study(directory.name, settings, tables)
    words = split_sentences(tables["sentences"])
    for name, validate_table in TABLE_VALIDATORS.items():
        if not tables[name].is_empty():
            validate_table(files[name], study, words)
    try:
        validate_plan(study, words, repo=directory.parent.parent)
    except ValueError as error:
        raise GardenpathError(f"{directory / SETTINGS_FILE}: {error}") from None
    return study


def _validate_sentences(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    sizes = words.group_by(SENTENCE_KEY).agg(
        _word_count=pl.len(),
        _max_word_length=pl.col("word").str.len_chars().max(),
        _regions=pl.col("region").unique(),
    )
    sentences = file.join_columns(sizes, SENTENCE_KEY)
    word_count = pl.col("_word_count")
    critical_word, critical_region = pl.col("critical_word"), pl.col("critical_region")
    sentences.reject_rows(word_count.is_null(), "the sentence has no words")
    sentences.reject_rows(
        word_count > MAX_WORDS, f"the sentence has over {MAX_WORDS:,} words ({{_word_count}})"
    )
    sentences.reject_rows(
        pl.col("_max_word_length") > MAX_WORD_CHARACTERS,
        f"a word is over {MAX_WORD_CHARACTERS:,} characters ({{_max_word_length}})",
    )
    sentences.reject_rows(
        critical_word.is_not_null() & critical_region.is_not_null(),
        "critical_word is {critical_word} and critical_region is {critical_region}; set only one",
    )
    sentences.reject_rows(
        critical_word > word_count, "critical_word is {critical_word}, but there are {_word_count} words"
    )
    sentences.reject_rows(
        critical_region.is_not_null() & ~pl.col("_regions").list.contains(critical_region),
        "critical_region is {critical_region}, but that region is empty or does not exist",
    )
    if file.rows["context"].is_not_null().any():
        context_words = pl.col("context").str.extract_all(r"\S+")
        max_word_length = context_words.list.eval(pl.element().str.len_chars()).list.max()
        file.reject_rows(
            (context_words.list.len() > MAX_WORDS) | (max_word_length > MAX_WORD_CHARACTERS),
            f"the context has over {MAX_WORDS:,} words, or a word of over {MAX_WORD_CHARACTERS:,} characters",
        )
    _validate_factor_levels(file.filter_rows(EXPERIMENTAL), study.settings)


def _validate_factor_levels(experimental_sentences: TableFile, settings: StudySettings) -> None:
    for factor in settings.factors:
        experimental_sentences.reject_rows(pl.col(factor).is_null(), f"the factor {factor} has no level")
    if settings.contrast:
        experimental_sentences.reject_rows(
            pl.col(ROW_NUMBER) != pl.col("_first_row"),
            "item {item} has the same factor levels in row {_first_row}, so its pairs are ambiguous",
            _first_row=pl.col(ROW_NUMBER).min().over("item", *settings.factors),
        )


def _validate_questions(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    _validate_foreign_key(file, words, SENTENCE_KEY, MISSING_SENTENCE_MESSAGE)
    file.reject_rows(
        (pl.col("kind") == "yes_no") & ~pl.col("answers").is_in(["Yes", "No"]),
        "the answer to a yes_no question is Yes or No, not {answers}",
    )
    file.reject_rows(
        pl.col("answers").str.contains(r"(^|\|)\s*(\||$)"), "an accepted answer is empty in {answers}"
    )


def _validate_answers(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    _validate_foreign_key(
        file,
        study.tables["questions"],
        [*SENTENCE_KEY, "question"],
        "questions.csv has no question {question} for item {item} in condition {condition}",
    )


def _validate_word_references(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    _validate_foreign_key(file, words, SENTENCE_KEY, MISSING_SENTENCE_MESSAGE)
    _validate_positions(file, words, "word_index")


def _validate_readings(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    file.reject_rows(
        pl.col("word_index").is_null() == pl.col("region").is_null(),
        "exactly one of word_index and region must have a value",
    )
    condition_means = file.filter_rows(pl.col("item").is_null())
    item_readings = file.filter_rows(pl.col("item").is_not_null())
    condition_means.reject_rows(
        pl.col("participant").is_not_null(), "item is empty, but a reading with a participant requires one"
    )
    _validate_foreign_key(condition_means, words, ["condition"], "sentences.csv has no condition {condition}")
    _validate_foreign_key(item_readings, words, SENTENCE_KEY, MISSING_SENTENCE_MESSAGE)
    regions = words.group_by(*SENTENCE_KEY, "region").agg(pl.col("word").str.join(" "))
    for position_column, stimuli in (("word_index", words), ("region", regions)):
        has_position = pl.col(position_column).is_not_null()
        _validate_foreign_key(
            condition_means.filter_rows(has_position),
            stimuli,
            ["condition", position_column],
            f"no sentence in condition {{condition}} has {position_column} {{{position_column}}}",
        )
        _validate_positions(item_readings.filter_rows(has_position), stimuli, position_column)


def _validate_sentence_references(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    _validate_foreign_key(file, study.tables["sentences"], SENTENCE_KEY, MISSING_SENTENCE_MESSAGE)


def _validate_variables(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    variable = pl.col("variable")
    invalid_names = [name for name in file.rows["variable"].unique() if not is_variable_name(name)]
    reserved_names = [*RESERVED_NAMES, *study.settings.factors, "trial"]
    file.reject_rows(
        variable.is_in(invalid_names), "{variable} can't name a variable: use letters, digits and _"
    )
    file.reject_rows(
        variable.is_in(reserved_names), "{variable} can't name a variable: the name is reserved or a factor's"
    )
    file.reject_rows(LEVEL.is_null(), "set participant, or item, or item and condition, or all three")
    file.reject_rows(
        pl.col("_first_level") != LEVEL,
        "{variable} is a {_first_level} variable in other rows",
        _first_level=LEVEL.first().over(variable),
    )
    _validate_foreign_key(file.filter_rows(LEVEL == "item"), words, ["item"], MISSING_ITEM_MESSAGE)
    _validate_sentence_references(file.filter_rows(pl.col("condition").is_not_null()), study, words)


def _validate_effects(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    file.reject_rows(
        ~pl.col("construction").is_in(study.settings.factors.get("construction", ["all"])),
        "{construction} is not a level of the factor construction (in a study without it, leave this empty)",
    )
    item_effects = file.filter_rows(pl.col("item").is_not_null())
    _validate_foreign_key(item_effects, words, ["item"], MISSING_ITEM_MESSAGE)
    file.reject_rows(pl.col("ci_low") > pl.col("ci_high"), "ci_low {ci_low} exceeds ci_high {ci_high}")


def _validate_corpus(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    file.reject_rows(
        (pl.col("word").str.len_chars() > MAX_WORD_CHARACTERS) | pl.col("word").str.contains(r"\s"),
        f"{{word}} is not one word of up to {MAX_WORD_CHARACTERS:,} characters",
    )
    file.reject_rows(
        pl.col("word_index") > MAX_WORDS, f"word_index is {{word_index}}, and the limit is {MAX_WORDS:,}"
    )
    file.reject_rows(
        pl.col("word_index") > pl.len().over("document", "corpus_sentence"),
        "word_index is {word_index}, but an earlier word of its sentence is missing",
    )


def _validate_suite_references(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    if "suite" not in study.settings.factors:
        raise GardenpathError(f"{file.path}: this table requires a factor named suite in {SETTINGS_FILE}")
    key: list[str] = [column for column in ("suite", "item") if column in file.rows.columns]
    message_template = "sentences.csv has no " + " with ".join(f"{column} {{{column}}}" for column in key)
    _validate_foreign_key(file, study.tables["sentences"], key, message_template)


def _validate_predictions(file: TableFile, study: Study, words: pl.DataFrame) -> None:
    _validate_suite_references(file, study, words)
    for row_number, suite, formula in file.rows.select(ROW_NUMBER, "suite", "formula").iter_rows():
        location = f"{file.path}, row {row_number}"
        try:
            references = formulas.list_references(formula)
        except GardenpathError as error:
            raise GardenpathError(f"{location}: {error}") from None
        sentences = study.tables["sentences"].filter(suite=suite).select(*SENTENCE_KEY, "sentence").rows()
        region_counts = {(item, condition): len(split_regions(text)) for item, condition, text in sentences}
        for (item, _), (region, condition) in product(region_counts, references):
            if region_counts.get((item, condition), 0) < (region or 1):
                raise GardenpathError(f"{location}: item {item!r} has no ({region or '*'};%{condition}%)")


def _validate_foreign_key(
    file: TableFile, referenced_rows: pl.DataFrame, key: list[str], message_template: str
) -> None:
    """Reject the first row of `file` whose `key` is not in `referenced_rows`."""
    unmatched_rows = file.rows.join(referenced_rows.select(key).unique(), on=key, how="anti")
    TableFile(file.path, unmatched_rows).reject_rows(pl.col(ROW_NUMBER).is_not_null(), message_template)


def _validate_positions(file: TableFile, stimuli: pl.DataFrame, position_column: str) -> None:
    """Validate that each row's word or region is in `stimuli`, and matches any text in the column `word`."""
    key = [*SENTENCE_KEY, position_column]
    rows = file.join_columns(stimuli.select(*key, stimulus="word"), key)
    sentence_template = "item {item} in condition {condition}"
    position_template = f"{position_column} {{{position_column}}}"
    rows.reject_rows(pl.col("stimulus").is_null(), f"{sentence_template} has no {position_template}")
    if "word" in file.rows.columns:
        rows.filter_rows(pl.col("word") != pl.col("stimulus")).reject_rows(
            pl.col("word").str.replace_all(r"\s+", " ").str.normalize() != pl.col("stimulus").str.normalize(),
            f"word is {{word}}, but {position_template} of {sentence_template} is {{stimulus}}",
        )


TABLE_VALIDATORS = {
    "sentences": _validate_sentences,
    "questions": _validate_questions,
    "entities": _validate_word_references,
    "answers": _validate_answers,
    "published_answers": _validate_answers,
    "readings": _validate_readings,
    "effects": _validate_effects,
    "corpus": _validate_corpus,
    "predictions": _validate_predictions,
    "published_passes": _validate_suite_references,
    "predictors": _validate_word_references,
    "trials": _validate_sentence_references,
    "ratings": _validate_sentence_references,
    "variables": _validate_variables,
}
