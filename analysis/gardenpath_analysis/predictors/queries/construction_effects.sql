-- A row is a predictor's effect on one item of one construction, under one region aggregate.
-- An item with several sentence pairs in one construction counts once.
SELECT
    effects.study,
    predictor_id,
    predictors.predictor,
    effects.region_aggregate,
    effects.is_chosen,
    effects.construction,
    effects.item,
    avg(effects.effect) AS effect
FROM predictor_effects_by_aggregate AS effects
INNER JOIN predictors USING (predictor_id)
WHERE predictors.kind != 'baseline' OR effects.is_chosen
GROUP BY ALL
ORDER BY ALL
