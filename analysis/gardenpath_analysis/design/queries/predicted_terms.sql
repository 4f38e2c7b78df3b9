-- A row is a featured predictor's contrast or omnibus test over the effect span, with surprisal first.
-- Simple effects are omitted.
WITH tests AS (
    SELECT
        study,
        predictor_id,
        label,
        contrast,
        estimate,
        ci_low,
        ci_high,
        p_value
    FROM predictor_contrasts
    WHERE roi IS NULL
    UNION ALL BY NAME
    SELECT
        * EXCLUDE (predictor),
        'F' AS test
    FROM predictor_omnibus_tests
)

SELECT
    *,  -- noqa: RF02
    'predictor' AS response_kind,
    tests.estimate AS tested_estimate,
    coalesce(tests.p_value < 0.05, tests.ci_low * tests.ci_high > 0) AS is_clear
FROM tests
INNER JOIN design_terms USING (study, contrast)
INNER JOIN featured_predictors USING (study, predictor_id, label)
WHERE tests.study = $study AND design_terms.kind != 'simple effect'
ORDER BY featured_predictors.predictor != 'surprisal', tests.label, design_terms.term_order
