-- A row is a test in a study's main formula, over the effect span or the sentence, with its fitted model.
SELECT
    design_tests.measure,
    design_tests.response,
    mixed_models.formula_used,
    mixed_models.n,
    mixed_models.family,
    design_tests.is_omnibus
FROM design_tests
INNER JOIN mixed_models USING (study, fit_id)
WHERE
    design_tests.study = $study
    AND design_tests.is_main
    AND design_tests.gives_test
    AND design_tests.place IN ('span', 'sentence')
ORDER BY design_tests.test_order
