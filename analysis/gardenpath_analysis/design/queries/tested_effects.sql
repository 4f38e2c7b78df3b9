-- A row is an effect that has a p-value, in any of a study's formulas.
SELECT
    design_effects.*,
    reading_measures.unit,
    mixed_models.converged
FROM design_effects
LEFT JOIN reading_measures USING (study, measure)
INNER JOIN mixed_models USING (study, fit_id)
WHERE design_effects.study = $study AND design_effects.p_value IS NOT NULL
ORDER BY design_effects.test_order
