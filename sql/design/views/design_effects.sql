-- A row is an effect on people's responses at one place: its size from one model, and its test from another.
-- Durations are given in milliseconds and tested as logs. Ratings are given in points and tested as z-scores.
--
-- fit_id: The row of `mixed_models` that the test comes from.
-- tested_response: The response that the test is of.
-- tested_estimate: The effect on that response. Its sign is the effect's direction.
-- tested_std_error: Its standard error.
-- holm_p_value: p_value with Holm's correction over the contrasts that follow up the same omnibus test.
-- is_clear: Whether holm_p_value is below .05, and so is the p-value of its omnibus test if it has one.
--   NULL if there is no test.
WITH estimates AS (
    SELECT
        * EXCLUDE (
            fit_id, response, is_asked, gives_estimate, gives_test, statistic, numerator_df, df, p_value, test
        )
    FROM design_tests
    WHERE gives_estimate
),

tests AS (
    SELECT
        study,
        measure,
        place,
        formula_name,
        contrast,
        fit_id,
        response AS tested_response,
        estimate AS tested_estimate,
        std_error AS tested_std_error,
        test,
        statistic,
        numerator_df,
        df,
        p_value,
        least(1, p_value * (count(*) OVER family + 1 - row_number() OVER ranked_family)) AS scaled_p_value
    FROM design_tests
    WHERE gives_test
    WINDOW
        family AS (PARTITION BY fit_id, is_omnibus, coalesce(omnibus, contrast)),
        ranked_family AS (family ORDER BY p_value, test_order)
),

effects AS (
    SELECT *  -- noqa: RF02
    FROM estimates
    LEFT JOIN tests USING (study, measure, place, formula_name, contrast)
),

corrected_effects AS (
    SELECT
        * EXCLUDE (scaled_p_value),
        CASE WHEN p_value IS NOT NULL THEN max(scaled_p_value) OVER ranked_family END AS holm_p_value,
        max(p_value) FILTER (is_omnibus) OVER term AS omnibus_p_value
    FROM effects
    WINDOW
        term AS (PARTITION BY fit_id, coalesce(omnibus, contrast)),
        ranked_family AS (PARTITION BY fit_id, is_omnibus, coalesce(omnibus, contrast) ORDER BY p_value)
)

SELECT
    * EXCLUDE (omnibus_p_value),
    holm_p_value < 0.05 AND coalesce(omnibus_p_value < 0.05, TRUE) AS is_clear
FROM corrected_effects
