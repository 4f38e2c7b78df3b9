-- A row is a predictor's run, with its place among the runs of that predictor. The reference model comes
-- first, and then the models in the order of params.yaml. Of a model's checkpoints, the latest is first.
--
-- is_reference: Whether its model is `analysis.reference_model`.
-- preference: Its place, from 1.
WITH runs AS (
    SELECT DISTINCT
        predictors.*,
        provenance.entry_order,
        provenance.revision_order,
        coalesce(predictors.model = reading_settings.reference_model, FALSE) AS is_reference,
        list_position(try_cast(provenance.settings -> 'parsers' AS VARCHAR[]), predictors.parser)
            AS parser_order,
        -- A revision without a step number, such as main, is the final checkpoint.
        try_cast(regexp_extract(predictors.revision, '(?i)(?:step|checkpoint|epoch)[-_]?(\d+)', 1) AS DOUBLE)
            AS training_step
    FROM predictors
    LEFT JOIN provenance USING (stage, entry, revision)
    LEFT JOIN reading_settings ON TRUE
),

models AS (
    SELECT
        *,
        min(entry_order) OVER (PARTITION BY predictor, model) AS model_order
    FROM runs
)

SELECT
    predictor_id,
    is_reference,
    row_number() OVER (
        PARTITION BY predictor
        ORDER BY
            is_reference DESC,
            model_order ASC,
            training_step DESC NULLS FIRST,
            entry_order ASC,
            revision_order DESC,
            parser_order ASC,
            predictor_id ASC
    ) AS preference
FROM models
