-- A row is a predictor's value on a word, or on a region all of whose words it covers.
--
-- value: The word's value, or the region's under `analysis.region_aggregate`. Baselines are always summed.
WITH regions AS (
    SELECT
        word_predictors.predictor_id,
        words.sentence_id,
        words.region,
        count(*) AS word_count,
        sum(word_predictors.value) AS total,
        max(word_predictors.value) AS maximum
    FROM word_predictors
    INNER JOIN words USING (sentence_id, word_index)
    GROUP BY ALL
)

SELECT
    predictor_id,
    sentence_id,
    'word' AS unit,
    word_index AS position,
    value
FROM word_predictors
UNION ALL
SELECT
    regions.predictor_id,
    regions.sentence_id,
    segments.unit,
    segments.position,
    CASE
        WHEN predictors.kind = 'baseline' OR reading_settings.region_aggregate = 'sum' THEN regions.total
        WHEN reading_settings.region_aggregate = 'mean' THEN regions.total / regions.word_count
        ELSE regions.maximum
    END AS value
FROM regions
INNER JOIN segments USING (sentence_id, word_count)
INNER JOIN predictors USING (predictor_id)
CROSS JOIN reading_settings
WHERE segments.unit = 'region' AND segments.position = regions.region
