-- A row is an item on which a featured predictor's effect is an outlier.
SELECT
    item_norms.item,
    item_norms.label AS predictor,
    item_norms.contrast,
    item_norms.effect,
    item_norms.robust_z
FROM item_norms
INNER JOIN featured_predictors USING (study, predictor_id, label)
WHERE item_norms.study = $study AND item_norms.is_outlier
ORDER BY ALL
