-- A row is a predictor that takes part in the pairwise comparisons. Surprisal sorts first.
SELECT
    predictor_id,
    predictors.label
FROM predictors
INNER JOIN predictor_preferences USING (predictor_id)
WHERE predictors.kind != 'baseline' AND NOT predictors.is_by_product
ORDER BY predictors.predictor != 'surprisal', predictors.predictor, predictor_preferences.preference
