"""Gathers every word-level predictor into `predictors` and `word_predictors`, so one analysis serves all."""

import duckdb
import polars as pl

from gardenpath.params import Params
from gardenpath.store.relations import quote_name, quote_text

BASELINES = """
    SELECT predictor, 'baseline' AS kind, FALSE AS is_by_product, sentence_id, word_index, value
    FROM baselines
"""
IMPORTED = """
    SELECT predictor, 'user' AS kind, starts_with(predictor, 'published_') AS is_by_product,
        sentence_id, word_index, value
    FROM user_predictors
"""
NO_INTERVAL = "SELECT ci_low, ci_high FROM sentence_predictors"
RUN_COLUMNS = "stage, entry, model, revision, parser, value_unit"


def load_predictors(db: duckdb.DuckDBPyConnection, params: Params) -> None:
    db.register("baselines", _compute_baselines(db).to_arrow())
    sources = [BASELINES, IMPORTED, f"SELECT {RUN_COLUMNS} FROM predictors", NO_INTERVAL]
    for stage, measure in {entry.stage: entry.measure for entry in params.entries}.items():
        for name, (table, column, unit, is_by_product, is_sentence_level) in measure.predictors.items():
            columns = db.sql(f"FROM {quote_name(table)}").columns
            bounds = ("low", "high") if is_sentence_level else ()
            interval = "".join(f"{quote_name(f'{column}_{bound}')} AS ci_{bound}, " for bound in bounds)
            sources.append(f"""
                SELECT {quote_text(name)} AS predictor, 'model' AS kind, {quote_text(stage)} AS stage,
                    {quote_text(unit) if unit else "NULL"} AS value_unit, {is_by_product} AS is_by_product,
                    entry, model, revision, {"parser," if "parser" in columns else ""}
                    sentence_id, word_index, {interval} {quote_name(column)} AS value
                FROM {quote_name(table)} {f"WHERE stage = {quote_text(stage)}" if "stage" in columns else ""}
            """)
    db.execute(f"""
        CREATE TEMP VIEW all_values AS FROM ({" UNION ALL BY NAME ".join(sources)}) WHERE value IS NOT NULL;

        INSERT INTO predictors BY NAME
        WITH runs AS (SELECT DISTINCT predictor, kind, is_by_product, {RUN_COLUMNS} FROM all_values)
        SELECT
            row_number() OVER (ORDER BY kind, predictor, entry, revision, parser) AS predictor_id,
            *,
            CASE
                WHEN kind = 'model' THEN concat_ws(
                    ', ',
                    entry,
                    if(count(DISTINCT revision) OVER (PARTITION BY predictor, entry) > 1, revision, NULL),
                    regexp_replace(parser, '^en_core_web_', '')
                )
                WHEN kind = 'user' AND count(*) OVER (PARTITION BY predictor) > 1 THEN 'user'
            END AS run_name,
            predictor || coalesce(' (' || run_name || ')', '') AS label
        FROM runs
        ORDER BY predictor_id;

        CREATE TEMP VIEW numbered AS
        SELECT p.predictor_id, v.sentence_id, v.word_index, v.value, v.ci_low, v.ci_high
        FROM all_values AS v
        INNER JOIN predictors AS p
            ON v.predictor = p.predictor AND v.kind = p.kind AND v.stage IS NOT DISTINCT FROM p.stage
            AND v.entry IS NOT DISTINCT FROM p.entry
            AND v.revision IS NOT DISTINCT FROM p.revision AND v.parser IS NOT DISTINCT FROM p.parser;

        INSERT INTO sentence_predictors FROM numbered WHERE ci_low IS NOT NULL ORDER BY ALL;

        INSERT INTO word_predictors
        SELECT predictor_id, sentence_id, word_index, value FROM numbered
        UNION ALL
        -- One word stores a sentence's whole value, so that a sum over the effect span gives it.
        SELECT predictor_id, sentence_id, words.word_index, 0
        FROM sentence_predictors INNER JOIN words USING (sentence_id)
        WHERE in_effect_span AND words.word_index != sentence_predictors.word_index
        ORDER BY ALL;

        DROP VIEW numbered;
        DROP VIEW all_values;
    """)
    db.unregister("baselines")


def _compute_baselines(db: duckdb.DuckDBPyConnection) -> pl.DataFrame:
    """Compute each word's count, length and frequency.

    Length counts the displayed characters. Frequency is wordfreq's Zipf value, where it has the language.
    """
    from wordfreq import zipf_frequency

    words = db.sql("""
        SELECT w.sentence_id, w.word_index, w.word, st.language
        FROM words AS w INNER JOIN sentences USING (sentence_id) INNER JOIN studies AS st USING (study)
        WHERE sentences.has_text OR w.word != '_'
    """).pl()
    word_types = words.select("word", "language").unique()
    frequencies: list[float | None] = []
    for word, language in word_types.iter_rows():
        try:
            frequencies.append(zipf_frequency(word, language))
        except LookupError, ImportError:
            frequencies.append(None)
    return (
        words.join(
            word_types.with_columns(frequency=pl.Series(frequencies, dtype=pl.Float64)),
            on=["word", "language"],
        )
        .with_columns(
            word_count=1.0, word_length=pl.col("word").str.normalize("NFC").str.len_chars().cast(pl.Float64)
        )
        .unpivot(
            ["word_count", "word_length", "frequency"],
            index=["sentence_id", "word_index"],
            variable_name="predictor",
        )
    )
