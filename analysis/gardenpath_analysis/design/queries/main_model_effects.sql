-- A row is an effect in a study's main formula. Simple effects are omitted.
SELECT
    design_effects.*,
    mixed_models.converged,
    reading_measures.unit
FROM design_effects
LEFT JOIN mixed_models USING (study, fit_id)
LEFT JOIN reading_measures USING (study, measure)
WHERE design_effects.study = $study AND design_effects.is_main AND design_effects.kind != 'simple effect'
ORDER BY design_effects.test_order
