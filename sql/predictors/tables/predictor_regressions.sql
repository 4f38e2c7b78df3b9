-- A row is a regression of mean reading times on a predictor, with spillover, length and frequency.
-- The regressions on fillers convert predictors to milliseconds.
--
-- kind: The sentences used: filler or experimental.
-- n_segments: The number of words or regions that the predictor covers, with the two words before.
-- slope_ms: Milliseconds for each unit of the predictor, its spillover included.
-- ci_low: Lower end of the slope's 95% interval.
-- ci_high: Upper end of the slope's 95% interval.
-- likelihood_gain_nats: The gain in held-out log-likelihood, for each segment, over the model without it.
-- likelihood_gain_low: Lower end of its 95% interval.
-- likelihood_gain_high: Upper end of its 95% interval.
-- failure: Why there is no fit. NULL if there is one.
CREATE TABLE predictor_regressions (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    n_segments INTEGER NOT NULL,
    slope_ms DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE,
    likelihood_gain_nats DOUBLE,
    likelihood_gain_low DOUBLE,
    likelihood_gain_high DOUBLE,
    failure VARCHAR
);
