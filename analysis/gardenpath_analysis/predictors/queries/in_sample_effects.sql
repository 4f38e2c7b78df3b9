-- A row is a predictor's effect on one sentence pair, with the slope fitted to the same study's cell means.
SELECT
    predictor_id,
    effects.item,
    effects.cell,
    effects.effect,
    correlations.slope_ms
FROM reading_time_correlations AS correlations
INNER JOIN predictor_effects_by_aggregate AS effects USING (study, predictor_id)
INNER JOIN predictors USING (predictor_id)
WHERE
    study = $study
    AND correlations.measure = $measure
    AND predictors.kind != 'baseline'
    AND effects.region_aggregate = if(
        correlations.unit = 'word', 'sum', (SELECT reading_settings.region_aggregate FROM reading_settings)
    )
ORDER BY ALL
