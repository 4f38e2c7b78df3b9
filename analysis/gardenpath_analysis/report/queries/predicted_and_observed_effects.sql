-- A row is an effect in milliseconds in one cell and measure of $study: the participants', or a prediction.
WITH effects AS (
    SELECT
        predicted.*,
        concat_ws(', ', predicted.cell, predicted.measure, if(predicted.per_word, 'a word', NULL)) AS panel
    FROM predicted_effects AS predicted
    INNER JOIN featured_predictors USING (study, predictor_id, label)
    WHERE predicted.study = $study
),

observed_effects AS (
    SELECT * FROM effects
    WHERE observed_ms IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY panel ORDER BY n_items DESC, predictor_id ASC, method ASC) = 1
)

SELECT
    panel,
    'people' AS source,
    'people' AS method,
    observed_ms AS effect_ms,
    observed_low AS ci_low,
    observed_high AS ci_high
FROM observed_effects
UNION ALL
SELECT
    panel,
    label || if(method = 'in_sample', ', in sample', '') AS source,
    replace(method, '_', ' ') AS method,
    predicted_ms AS effect_ms,
    predicted_low AS ci_low,
    predicted_high AS ci_high
FROM effects
ORDER BY ALL
