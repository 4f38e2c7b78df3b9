-- A row is a paired t-test of two predictors' held-out fits to one target.
SELECT
    study,
    measure,
    target,
    label AS predictor,
    other_label AS compared_with,
    difference,
    std_error,
    t,
    df,
    p_value,
    holm_p_value
FROM predictor_comparisons
ORDER BY ALL
