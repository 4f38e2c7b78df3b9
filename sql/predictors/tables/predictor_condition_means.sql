-- A row is a predictor's mean in one condition, with an interval over items.
--
-- roi: Distance from the critical word or region. NULL for the whole effect span.
-- estimate: The mean, in the predictor's own unit.
CREATE TABLE predictor_condition_means (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    condition VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    roi INTEGER,
    n_items INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    std_error DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
