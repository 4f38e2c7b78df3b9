-- A row is a variance or a covariance of a mixed model's random effects, or its residual variance.
--
-- grouped_by: The grouping factor, such as participant or item. 'residual' for the residual variance.
-- term: The intercept or slope that varies. NULL for the residual.
-- other_term: The same term for a variance, and another for a covariance.
-- covariance: In the square of the response's unit, or of log odds.
CREATE TABLE mixed_model_variances (
    fit_id INTEGER NOT NULL,
    grouped_by VARCHAR NOT NULL,
    term VARCHAR,
    other_term VARCHAR,
    covariance DOUBLE NOT NULL
);
