-- A row is the mean of a featured predictor, or of the baseline, in one condition at one position.
WITH means AS (
    SELECT
        reading_cell_means.*,
        featured_predictors.heading
    FROM reading_cell_means
    INNER JOIN featured_predictors USING (study, predictor_id)
    WHERE study = $study
),

panels AS (
    SELECT DISTINCT
        1 AS panel,
        'baseline: ' || baseline AS predictor,
        measure,
        condition,
        place,
        round(baseline_value, 6) AS value,
        round(rt_ms, 6) AS rt_ms
    FROM means
    UNION ALL
    SELECT
        2 AS panel,
        heading AS predictor,
        measure,
        condition,
        place,
        value,
        rt_ms
    FROM means
)

SELECT * EXCLUDE (panel) FROM panels
ORDER BY panel, predictor, measure, condition, place, value
