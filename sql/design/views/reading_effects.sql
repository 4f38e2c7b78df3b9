-- A row is an effect on people's reading over the effect span, as the findings judge it.
-- Durations are given in milliseconds and tested as logs. `design_effects` has the other places and formulas.
--
-- estimate: The effect on the mean of the span's words or regions, in estimate_unit.
-- summed_ms: The estimate times the span's mean length, which compares with `human_effects`.
SELECT
    study,
    measure,
    contrast,
    kind,
    estimate,
    estimate_unit,
    std_error,
    ci_low,
    ci_high,
    CASE WHEN response_kind = 'duration' THEN estimate * place_size END AS summed_ms,
    tested_response,
    test,
    statistic,
    numerator_df,
    df,
    p_value,
    holm_p_value,
    is_clear,
    omnibus,
    formula_name,
    fit_id
FROM design_effects
WHERE place = 'span' AND is_main
ORDER BY study, test_order
