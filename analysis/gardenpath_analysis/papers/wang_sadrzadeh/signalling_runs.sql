-- A row is a run of the signalling fraction, with the choices that its paper leaves open.
--
-- completions: The number of completions of each prefix that this parser read.
-- fill: How several masks are filled: independent, zipped or left_to_right.
-- full_stop: Whether a full stop follows the masks.
-- in_grid: Whether it stands for its model and parser: the run with seed 0, independent filling,
--   a full stop and the most completions. The others test sensitivity.
WITH settings AS (
    SELECT DISTINCT
        entry,
        revision,
        (settings ->> 'completions')::INTEGER AS completions,
        (settings -> 'parser_completions')::MAP (VARCHAR, INTEGER) AS parser_completions,
        settings ->> 'fill' AS fill,
        (settings ->> 'full_stop')::BOOLEAN AS full_stop,
        (settings ->> 'seed')::INTEGER AS seed
    FROM provenance
    WHERE stage = 'signalling_fraction'
),

runs AS (
    SELECT
        predictors.predictor_id,
        predictors.entry,
        predictors.model,
        predictors.revision,
        predictors.parser,
        least(settings.completions, map_extract_value(settings.parser_completions, predictors.parser))
            AS completions,
        settings.fill,
        settings.full_stop,
        settings.seed,
        settings.seed = 0 AND settings.fill = 'independent' AND settings.full_stop AS is_default
    FROM predictors
    INNER JOIN settings USING (entry, revision)
    WHERE predictors.kind = 'model' AND predictors.predictor = 'signalling_fraction'
)

SELECT
    * EXCLUDE (is_default),
    is_default AND row_number() OVER (
        PARTITION BY model, revision, parser, is_default ORDER BY completions DESC, predictor_id ASC
    ) = 1 AS in_grid
FROM runs
