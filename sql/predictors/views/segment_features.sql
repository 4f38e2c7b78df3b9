-- A row is a word or a region, with its text and a column for each factor and each predictor.
--
-- text: The word, or the region's words.
-- *: A factor's level, or a predictor's value. A predictor's plain name holds the run that
--   `leading_predictors` names. Where there are several runs, each also has a column named by its label.
CREATE OR REPLACE TABLE segment_features AS
WITH texts AS (
    SELECT
        sentence_id,
        'word' AS unit,
        word_index AS position,
        word AS text
    FROM words
    UNION ALL
    SELECT
        sentence_id,
        'region' AS unit,
        region AS position,
        string_agg(word, ' ' ORDER BY word_index) AS text
    FROM words
    GROUP BY sentence_id, region
),

column_names AS (
    SELECT
        study,
        predictor_id,
        CASE WHEN kind = 'user' THEN label ELSE predictor END AS name
    FROM leading_predictors
    UNION ALL
    SELECT
        studies.study,
        predictors.predictor_id,
        predictors.label AS name
    FROM predictors
    CROSS JOIN studies
    WHERE predictors.kind = 'model'
    QUALIFY count(*) OVER (PARTITION BY studies.study, predictors.predictor) > 1
),

column_values AS (
    SELECT
        segment_predictors.* EXCLUDE (predictor_id),  -- noqa: RF02
        column_names.name
    FROM segment_predictors
    INNER JOIN sentences USING (sentence_id)
    INNER JOIN column_names USING (study, predictor_id)
),

predictor_columns AS (
    PIVOT column_values ON name USING first(value)
    GROUP BY sentence_id, unit, position
),

other_factors AS (
    SELECT * FROM sentence_factors
    WHERE factor != 'construction'
),

factor_columns AS (
    PIVOT other_factors ON factor USING first(level)
    GROUP BY sentence_id
)

SELECT *  -- noqa: RF02
FROM texts
LEFT JOIN factor_columns USING (sentence_id)
LEFT JOIN predictor_columns USING (sentence_id, unit, position);
