-- A row is a featured predictor's effect on one sentence pair, with the human effect.
SELECT
    featured_predictors.heading AS predictor,
    cell,
    item,
    predictor_effects.effect,
    human_effects.effect_ms
FROM predictor_effects
INNER JOIN featured_predictors USING (study, predictor_id)
INNER JOIN human_effects USING (study, item, cell)
WHERE study = $study AND human_effects.measure = $measure AND human_effects.by_item
ORDER BY ALL
