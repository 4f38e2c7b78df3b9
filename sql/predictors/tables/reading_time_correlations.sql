-- A row is a predictor's correlation with a study's condition-by-region means, beside its trivial baseline's.
-- The means are few and not independent, so the p-values describe them and support no claim.
--
-- n_cells: The number of means that the predictor covers.
-- slope_ms: Milliseconds for each unit of the predictor, fitted to these same means.
-- baseline: word_count for readings of regions, word_length for readings of words.
-- baseline_r: The baseline's correlation with the same means.
-- partial_r: The predictor's correlation once the baseline is removed from both.
-- partial_p_value: Its two-sided p-value.
CREATE TABLE reading_time_correlations (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    n_cells INTEGER NOT NULL,
    pearson_r DOUBLE NOT NULL,
    p_value DOUBLE NOT NULL,
    slope_ms DOUBLE NOT NULL,
    baseline VARCHAR NOT NULL,
    baseline_r DOUBLE,
    partial_r DOUBLE,
    partial_p_value DOUBLE
);
