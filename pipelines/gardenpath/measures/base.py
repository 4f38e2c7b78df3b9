"""The declaration of a measure: its settings, inputs, steps and predictors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

import polars as pl
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, NonNegativeInt

from gardenpath.jobs.job import Job
from gardenpath.jobs.steps import Step
from gardenpath.models.conventions import AUTO, NONE
from gardenpath.models.hub import Head
from gardenpath.store.shards import Tables

# These input columns identify the database row of a result. The other columns determine its value.
ID_COLUMNS = ("study", "sentence_id", "question_id", "part")


class MeasureSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    studies: list[str] | None = None
    skip_studies: list[str] = []
    # Without this filter, an English model would silently produce invalid values for a German study.
    languages: list[str] = ["en"]


def declare_added_setting(default: Any, **constraints: Any) -> Any:
    """Declare a setting that was added after a measure's release.

    With its `default` value it is omitted from the stage input, so existing results stay valid.
    """
    return Field(default, exclude_if=lambda value: value == default, **constraints)


class CausalSettings(MeasureSettings):
    """The settings of a measure that supports causal models."""

    # YAML's null is equivalent to "none".
    start_token: Annotated[str, BeforeValidator(lambda token: NONE if token is None else token)] = (
        declare_added_setting(AUTO, min_length=1)
    )


def get_start_token(settings: MeasureSettings) -> str:
    return settings.start_token if isinstance(settings, CausalSettings) else AUTO


class PrefixSettings(MeasureSettings):
    """The settings of a measure that is too expensive to run on every word."""

    critical_words_only: bool | list[str] = False
    # Calibration to milliseconds needs the preceding words, whose cost spills over into the effect span.
    words_before: NonNegativeInt = 2
    filler_words: NonNegativeInt = 200


class Predictor(NamedTuple):
    """The table and column in which a measure stores a predictor, and the unit of its values."""

    table: str
    column: str
    unit: str | None = None
    # A by-product is included in every analysis, but omitted from the report's figures.
    is_by_product: bool = False
    # One value per sentence, with a sampling interval in the columns with the suffixes `_low` and `_high`.
    is_sentence_level: bool = False


@dataclass(frozen=True)
class Measure:
    """A measure's declaration.

    Attributes:
        heads: The supported model heads, in order of preference.
        settings: The schema of the measure's section in params.yaml.
        select: Builds named input tables from the study relations, the selected sentences and the settings.
        run: Runs the steps on a job, with the settings, and publishes their results.
        steps: Every step that `run` may call.
        predictors: The reading-time predictors among the results, by name.
        also_enabled_by: Other measures whose studies it also runs on, since a study may predate it.
        first_version_hash: The measure's version hash in release 0.1.0, if that release had the measure.
    """

    heads: tuple[Head, ...]
    settings: type[MeasureSettings]
    select: Callable[[Tables, pl.DataFrame, Any], Tables]
    run: Callable[[Job, Any], None]
    steps: Sequence[Step]
    predictors: Mapping[str, Predictor] = field(default_factory=dict)
    also_enabled_by: Sequence[str] = ()
    first_version_hash: str | None = None


def select_inputs(
    measure: Measure, measure_name: str, relations: Tables, settings: MeasureSettings
) -> Tables:
    """Return the inputs of `measure` from the studies whose `measures` include `measure_name`."""
    studies = relations["studies"].filter(
        pl.any_horizontal(map(pl.col("measures").list.contains, [measure_name, *measure.also_enabled_by])),
        pl.col("language").is_in(settings.languages),
        ~pl.col("study").is_in(settings.skip_studies),
        pl.lit(True) if settings.studies is None else pl.col("study").is_in(settings.studies),
    )
    is_selected = pl.col("study").is_in(studies["study"].to_list())
    sentences = relations["sentences"].filter(is_selected, "has_text")
    sentences = sentences.with_columns(pl.col("context").fill_null(""))
    selected_relations = relations | {"corpus_words": relations["corpus_words"].filter(is_selected)}
    return measure.select(selected_relations, sentences, settings)
