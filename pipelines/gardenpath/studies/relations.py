"""Converts studies into the rows of the database's study tables."""

from collections.abc import Sequence

import polars as pl

from gardenpath.studies.format import LEVEL, RESPONSE_TABLES, TABLES, TRIAL_KEY, Study
from gardenpath.studies.public.catalogue import PUBLIC_STUDIES
from gardenpath.studies.settings import StudySettings
from gardenpath.studies.words import SENTENCE_KEY, split_sentences

# A word's effect spills over onto the next two.
LAST_SPILLOVER_WORD = 2
QUESTION_KEY = [*SENTENCE_KEY, "question"]
NUMERIC_VALUE = pl.col("value").cast(pl.Float64, strict=False)
EMPTY_STUDY = Study(
    "",
    StudySettings(),
    {
        table: pl.DataFrame(schema={name: column.dtype for name, column in table_format.columns.items()})
        for table, table_format in TABLES.items()
    },
)


def build_study_relations(studies: Sequence[Study]) -> dict[str, pl.DataFrame]:
    """Return the rows of every study table, by table name. Ids ascend in the order of `studies`."""
    # The empty study gives each relation its columns when there are no others.
    relations_by_study = [{name: rows.clear() for name, rows in _build_relations(EMPTY_STUDY, 1, 1).items()}]
    next_sentence_id = next_question_id = 1
    for study in studies:
        relations_by_study.append(_build_relations(study, next_sentence_id, next_question_id))
        next_sentence_id += study.tables["sentences"].height
        next_question_id += study.tables["questions"].height
    relations = {
        name: pl.concat(study_relations[name] for study_relations in relations_by_study)
        for name in relations_by_study[0]
    }
    return relations | {"missing_studies": _build_missing_studies({study.name for study in studies})}


def _build_relations(study: Study, first_sentence_id: int, first_question_id: int) -> dict[str, pl.DataFrame]:
    tables = {name: rows.lazy() for name, rows in study.tables.items()}
    study_column = pl.lit(study.name).alias("study")
    sentences = tables["sentences"].with_columns(_sentence_id=_generate_ids(first_sentence_id))
    sentence_ids = sentences.select(*SENTENCE_KEY, sentence_id="_sentence_id")
    questions = _join_left(tables["questions"], sentence_ids).with_columns(
        question_id=_generate_ids(first_question_id)
    )
    question_ids = questions.select(*QUESTION_KEY, "question_id")
    words = _join_left(split_sentences(study.tables["sentences"]).lazy(), sentence_ids)
    answer_columns = ("question_id", "answer", "recorded_correct")
    relations = {
        "studies": _build_study_row(study),
        "factor_levels": _build_factor_levels(study.settings).select(study_column, pl.all()),
        "sentences": _build_sentences(sentences, words, study),
        "sentence_factors": _build_sentence_factors(sentences, study.settings),
        "words": _build_words(words, sentences, _is_read_by_region(study)),
        "questions": questions.select(
            "question_id",
            "sentence_id",
            "question_type",
            "kind",
            "question",
            pl.col("answers").str.split("|").list.eval(pl.element().str.strip_chars()),
            "published_condition",
        ),
        "entities": _join_left(tables["entities"], sentence_ids).select(
            "sentence_id", "entity", "word_index"
        ),
        "human_answers": _join_left(tables["answers"], question_ids, QUESTION_KEY).select(
            study_column, "participant", *answer_columns
        ),
        "published_answers": _join_left(tables["published_answers"], question_ids, QUESTION_KEY).select(
            "model", *answer_columns
        ),
        "readings": _join_left(tables["readings"], sentence_ids).select(
            study_column,
            "measure",
            "participant",
            "condition",
            "sentence_id",
            "word_index",
            "region",
            "value",
        ),
        "trial_order": _join_left(_build_trials(tables), sentence_ids).select(
            study_column, "participant", "sentence_id", "trial"
        ),
        "ratings": _join_left(tables["ratings"], sentence_ids).select(
            study_column, "participant", "sentence_id", "scale", "rating"
        ),
        "variables": _join_left(tables["variables"], sentence_ids).select(
            study_column,
            "variable",
            LEVEL.alias("varies_by"),
            "participant",
            "item",
            "sentence_id",
            "value",
            number=pl.when(NUMERIC_VALUE.is_finite()).then(NUMERIC_VALUE),
        ),
        "published_effects": tables["effects"].select(study_column, pl.all()),
        "corpus_words": tables["corpus"].select(study_column, pl.all()),
        "predictions": tables["predictions"].select(study_column, pl.all()),
        "published_passes": tables["published_passes"].select(study_column, pl.all()),
        "user_predictors": _join_left(tables["predictors"].drop_nulls("value"), sentence_ids).select(
            "predictor", "sentence_id", "word_index", "value"
        ),
    }
    return dict(zip(relations, pl.collect_all(relations.values()), strict=True))


def _generate_ids(first_id: int) -> pl.Expr:
    return pl.int_range(first_id, first_id + pl.len(), dtype=pl.Int32)


def _join_left(rows: pl.LazyFrame, other: pl.LazyFrame, on: Sequence[str] = SENTENCE_KEY) -> pl.LazyFrame:
    return rows.join(other, on=on, how="left", maintain_order="left")


def _build_trials(tables: dict[str, pl.LazyFrame]) -> pl.LazyFrame:
    """Return each sentence that was presented to each participant, with its trial number or null."""
    presentations = pl.concat(tables[name].select(TRIAL_KEY) for name in (*RESPONSE_TABLES, "trials"))
    return _join_left(presentations.drop_nulls().unique(maintain_order=True), tables["trials"], TRIAL_KEY)


def _build_study_row(study: Study) -> pl.LazyFrame:
    row = {"study": study.name} | study.settings.model_dump(exclude={"format", "factors"})
    row |= {
        "title": study.settings.title or study.name,
        "analysis": study.settings.analysis.model_dump_json(),
    }
    return pl.LazyFrame([row], schema={**dict.fromkeys(row, pl.String), "measures": pl.List(pl.String)})


def _build_factor_levels(settings: StudySettings) -> pl.LazyFrame:
    rows = [
        (factor, level, order)
        for factor, levels in settings.factors.items()
        for order, level in enumerate(levels, start=1)
    ]
    schema = {"factor": pl.String, "level": pl.String, "level_order": pl.Int32}
    return pl.LazyFrame(rows, schema=schema, orient="row")


def _build_sentences(sentences: pl.LazyFrame, words: pl.LazyFrame, study: Study) -> pl.LazyFrame:
    factors, contrast = study.settings.factors, study.settings.contrast
    null_text = pl.lit(None, pl.String)
    level = pl.col(contrast) if contrast else null_text
    signs = dict(zip(factors[contrast], (1, -1), strict=False)) if contrast else {"": 0}
    other_factors = [factor for factor in factors if factor != contrast]
    cell = pl.concat_str(null_text, *other_factors, separator=", ", ignore_nulls=True)
    texts = words.group_by(_sentence_id="sentence_id").agg(
        _unmarked_text=pl.col("word").str.join(" "), _word_count=pl.len().cast(pl.Int32)
    )
    return _join_left(sentences, texts, ["_sentence_id"]).select(
        sentence_id="_sentence_id",
        study=pl.lit(study.name),
        item="item",
        condition="condition",
        kind="kind",
        construction=(pl.col("construction") if "construction" in factors else null_text).fill_null("all"),
        contrast_level=level,
        contrast_sign=level.replace_strict(signs, default=None, return_dtype=pl.Int32),
        cell=cell.replace("", "all"),
        sentence="_unmarked_text",
        marked_sentence="sentence",
        context=pl.col("context").str.replace_all(r"\s+", " "),
        passage="passage",
        critical_word="critical_word",
        critical_region="critical_region",
        word_count="_word_count",
        has_text=~pl.col("text_missing").fill_null(False),
    )


def _build_sentence_factors(sentences: pl.LazyFrame, settings: StudySettings) -> pl.LazyFrame:
    empty_rows = pl.LazyFrame(schema={"sentence_id": pl.Int32, "factor": pl.String, "level": pl.String})
    levels = (
        sentences.select(sentence_id="_sentence_id", factor=pl.lit(factor), level=factor)
        for factor in settings.factors
    )
    return pl.concat([empty_rows, *levels]).drop_nulls("level")


def _is_read_by_region(study: Study) -> bool:
    measures = study.tables["readings"].group_by("measure").agg(pl.col("word_index").is_null().all())
    return measures["word_index"].any()


def _build_words(words: pl.LazyFrame, sentences: pl.LazyFrame, is_read_by_region: bool) -> pl.LazyFrame:
    """Add each word's distance from the critical word or region, and whether it is in the effect span.

    If `is_read_by_region`, the span extends to region boundaries, so that predictors cover the same words as
    the reading times.
    """
    word_offset = pl.col("word_index") - pl.col("critical_word")
    region_offset = pl.col("region") - pl.col("critical_region")
    is_in_span = pl.coalesce(word_offset.is_between(0, LAST_SPILLOVER_WORD), region_offset == 0, False)
    return _join_left(words, sentences.select(*SENTENCE_KEY, "critical_word", "critical_region")).select(
        "sentence_id",
        "word_index",
        "word",
        "region",
        roi=pl.coalesce(word_offset, region_offset),
        in_effect_span=is_in_span.any().over("sentence_id", "region") if is_read_by_region else is_in_span,
    )


def _build_missing_studies(existing_names: set[str]) -> pl.DataFrame:
    rows = [
        (name, study.settings["title"], f"gardenpath fetch {name}")
        for name, study in PUBLIC_STUDIES.items()
        if name not in existing_names
    ]
    return pl.DataFrame(rows, schema=dict.fromkeys(("study", "title", "how_to_get"), pl.String), orient="row")
