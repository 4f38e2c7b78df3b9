-- A row is a regression of mean reading times on a predictor, with its slope and held-out likelihood gain.
SELECT
    study,
    measure,
    kind AS sentences,
    label AS predictor,
    n_segments AS segments,
    slope_ms,
    ci_low,
    ci_high,
    likelihood_gain_nats,
    likelihood_gain_low,
    likelihood_gain_high,
    failure
FROM predictor_regressions
ORDER BY ALL
