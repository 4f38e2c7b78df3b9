-- A row is any predictor's contrast over the effect span, with its t test over items.
SELECT
    label AS predictor,
    contrast,
    estimate,
    ci_low,
    ci_high,
    t,
    df,
    p_value
FROM predictor_contrasts
WHERE study = $study AND roi IS NULL
ORDER BY label, contrast
