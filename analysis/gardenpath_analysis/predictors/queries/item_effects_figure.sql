-- A row is a featured predictor's effect on one sentence pair.
SELECT
    concat_ws(', in ', featured_predictors.predictor, featured_predictors.value_unit) AS predictor,
    study,
    predictor_effects.construction,
    predictor_effects.item,
    predictor_effects.cell,
    predictor_effects.effect
FROM predictor_effects
INNER JOIN featured_predictors USING (study, predictor_id)
WHERE list_contains($studies, study)
ORDER BY ALL
