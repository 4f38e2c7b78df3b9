-- A row is a predicted effect in milliseconds in one cell, with the observed effect.
SELECT
    study,
    measure,
    label AS predictor,
    method,
    calibrated_on,
    cell,
    predicted_ms,
    predicted_low,
    predicted_high,
    observed_ms,
    observed_low,
    observed_high,
    share_explained
FROM predicted_effects
ORDER BY study = 'starter', study, measure, method, label, cell
