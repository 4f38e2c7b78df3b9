"""The schema of a study directory: its tables, their columns and their keys."""

import re
from dataclasses import dataclass

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.settings import SUPPORTED_FORMATS, StudySettings

SETTINGS_FILE = "study.yaml"
CURRENT_FORMAT = max(SUPPORTED_FORMATS)
# A study's name must be valid as a directory name on any system, and as an unquoted command argument.
STUDY_NAME_PATTERN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Column:
    dtype: type[pl.DataType] = pl.String
    is_required: bool = False
    minimum: int | None = None
    choices: tuple[str, ...] = ()
    default: str | None = None


@dataclass(frozen=True)
class TableFormat:
    key: tuple[str, ...]
    columns: dict[str, Column]


@dataclass(frozen=True)
class Study:
    """A validated study. `tables` has every table and column of the format, typed, rows in file order."""

    name: str
    settings: StudySettings
    tables: dict[str, pl.DataFrame]


EXPERIMENTAL = pl.col("kind") == "experimental"

REQUIRED_TEXT = Column(is_required=True)
REQUIRED_POSITION = Column(pl.Int32, is_required=True, minimum=1)
REQUIRED_BOOLEAN = Column(pl.Boolean, is_required=True)
OPTIONAL_TEXT = Column()
OPTIONAL_POSITION = Column(pl.Int32, minimum=1)
OPTIONAL_NUMBER = Column(pl.Float64)

SENTENCE_KEY_COLUMNS = {"item": REQUIRED_TEXT, "condition": REQUIRED_TEXT}
TRIAL_KEY_COLUMNS = {"participant": REQUIRED_POSITION, **SENTENCE_KEY_COLUMNS}
TRIAL_KEY = tuple(TRIAL_KEY_COLUMNS)
ANSWER_COLUMNS = {
    **SENTENCE_KEY_COLUMNS,
    "question": REQUIRED_TEXT,
    "answer": OPTIONAL_TEXT,
    "recorded_correct": Column(pl.Boolean),
}

TABLES = {
    "sentences": TableFormat(
        ("item", "condition"),
        {
            **SENTENCE_KEY_COLUMNS,
            "sentence": REQUIRED_TEXT,
            "kind": Column(choices=("experimental", "filler", "practice"), default="experimental"),
            "critical_word": OPTIONAL_POSITION,
            "critical_region": OPTIONAL_POSITION,
            "context": OPTIONAL_TEXT,
            "passage": OPTIONAL_TEXT,
            "text_missing": Column(pl.Boolean),
        },
    ),
    "questions": TableFormat(
        ("item", "condition", "question"),
        {
            **SENTENCE_KEY_COLUMNS,
            "question_type": Column(default="all"),
            "question": REQUIRED_TEXT,
            "answers": REQUIRED_TEXT,
            "kind": Column(is_required=True, choices=("span", "yes_no")),
            "published_condition": OPTIONAL_TEXT,
        },
    ),
    "entities": TableFormat(
        ("item", "condition", "entity"),
        {
            **SENTENCE_KEY_COLUMNS,
            "entity": Column(is_required=True, choices=("first", "second")),
            "word_index": REQUIRED_POSITION,
        },
    ),
    # No key: some experiments ask a participant the same question twice.
    "answers": TableFormat((), {"participant": REQUIRED_POSITION, **ANSWER_COLUMNS}),
    "published_answers": TableFormat(
        ("model", "item", "condition", "question"), {"model": REQUIRED_TEXT, **ANSWER_COLUMNS}
    ),
    "readings": TableFormat(
        ("measure", "participant", "item", "condition", "word_index", "region"),
        {
            "measure": REQUIRED_TEXT,
            "participant": OPTIONAL_POSITION,
            "item": OPTIONAL_TEXT,
            "condition": REQUIRED_TEXT,
            "word_index": OPTIONAL_POSITION,
            "region": OPTIONAL_POSITION,
            "word": OPTIONAL_TEXT,
            "value": Column(pl.Float64, minimum=0),
        },
    ),
    "effects": TableFormat(
        ("source", "construction", "item", "roi"),
        {
            "source": Column(default="people"),
            "construction": Column(default="all"),
            "item": OPTIONAL_TEXT,
            "roi": Column(pl.Int32),
            "unit": Column(is_required=True, choices=("word", "region")),
            "effect_ms": Column(pl.Float64, is_required=True),
            "ci_low": OPTIONAL_NUMBER,
            "ci_high": OPTIONAL_NUMBER,
        },
    ),
    "corpus": TableFormat(
        ("document", "corpus_sentence", "word_index"),
        {
            "document": REQUIRED_TEXT,
            "corpus_sentence": REQUIRED_POSITION,
            "word_index": REQUIRED_POSITION,
            "word": REQUIRED_TEXT,
            "agent": REQUIRED_BOOLEAN,
            "goal": REQUIRED_BOOLEAN,
            "is_preposition": REQUIRED_BOOLEAN,
        },
    ),
    "predictions": TableFormat(("suite", "formula"), {"suite": REQUIRED_TEXT, "formula": REQUIRED_TEXT}),
    "published_passes": TableFormat(
        ("model", "suite", "item"),
        {"model": REQUIRED_TEXT, "suite": REQUIRED_TEXT, "item": REQUIRED_TEXT, "passed": REQUIRED_BOOLEAN},
    ),
    "predictors": TableFormat(
        ("predictor", "item", "condition", "word_index"),
        {
            "predictor": REQUIRED_TEXT,
            **SENTENCE_KEY_COLUMNS,
            "word_index": REQUIRED_POSITION,
            "word": OPTIONAL_TEXT,
            "value": OPTIONAL_NUMBER,
        },
    ),
    "trials": TableFormat(
        TRIAL_KEY, {**TRIAL_KEY_COLUMNS, "trial": Column(pl.Int32, is_required=True, minimum=0)}
    ),
    "ratings": TableFormat(
        (*TRIAL_KEY, "scale"),
        {
            **TRIAL_KEY_COLUMNS,
            "scale": Column(default="rating"),
            "rating": Column(pl.Float64, is_required=True),
        },
    ),
    "variables": TableFormat(
        ("variable", *TRIAL_KEY),
        {
            "variable": REQUIRED_TEXT,
            "participant": OPTIONAL_POSITION,
            "item": OPTIONAL_TEXT,
            "condition": OPTIONAL_TEXT,
            "value": REQUIRED_TEXT,
        },
    ),
}
# The tables whose rows are participants' responses in individual trials.
RESPONSE_TABLES = ("readings", "answers", "ratings")
# The level at which a variable varies, with the key columns that are non-null in its rows.
LEVELS = {
    "participant": ["participant"],
    "item": ["item"],
    "sentence": list(SENTENCE_KEY_COLUMNS),
    "trial": list(TRIAL_KEY_COLUMNS),
}


def _match_non_null_columns(key: list[str]) -> pl.Expr:
    """Match the rows in which the columns of `key`, and no other columns of TRIAL_KEY, are non-null."""
    return pl.all_horizontal(pl.col(name).is_not_null() == (name in key) for name in TRIAL_KEY)


# The level of a row of variables.csv, or null if its columns match no level.
LEVEL = pl.coalesce(
    pl.when(_match_non_null_columns(key)).then(pl.lit(level)) for level, key in LEVELS.items()
)


def get_table_format(table: str, settings: StudySettings) -> TableFormat:
    """Return the format of `table`. The sentences table also has a column for each factor in `settings`."""
    base_format = TABLES[table]
    if table != "sentences":
        return base_format
    factors = {factor: Column(choices=tuple(levels)) for factor, levels in settings.factors.items()}
    return TableFormat(base_format.key, base_format.columns | factors)


def validate_study_name(name: str) -> None:
    if not STUDY_NAME_PATTERN.fullmatch(name):
        raise GardenpathError(
            f"{name!r} can't name a study: use up to 64 letters, digits, _ and -, a letter or digit first"
        )
