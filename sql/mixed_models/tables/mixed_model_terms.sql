-- A row is a fixed-effect coefficient of a mixed model, or a named contrast of its coefficients,
-- or a joint test of several contrasts, which has no estimate.
--
-- fit_id: A row of `mixed_models`.
-- term: The name of the coefficient or contrast. A colon marks an interaction.
-- estimate: In the response's unit, or in log odds for a logistic model.
-- statistic: t or F for Satterthwaite's tests, chi-squared for a likelihood-ratio test.
-- numerator_df: An F test's numerator degrees of freedom. NULL for other tests.
-- df: The test's degrees of freedom, or an F test's denominator degrees of freedom.
-- test: 'Satterthwaite t', 'Satterthwaite F' or 'likelihood ratio'. NULL if the coefficient was not tested.
-- ci_low: Lower end of the 95% Wald interval.
-- ci_high: Upper end of the 95% Wald interval.
CREATE TABLE mixed_model_terms (
    fit_id INTEGER NOT NULL,
    term VARCHAR NOT NULL,
    estimate DOUBLE,
    std_error DOUBLE,
    statistic DOUBLE,
    numerator_df DOUBLE,
    df DOUBLE,
    p_value DOUBLE,
    test VARCHAR,
    ci_low DOUBLE,
    ci_high DOUBLE
);
