-- A row is people's mean in one condition, at one distance from the critical word or region.
--
-- estimate: The mean of the readings: milliseconds, or a proportion for a binary measure.
-- n_clusters: The number of participants that the interval is over, or of items for item means.
--   1 for a condition mean that came with the study, which has no interval.
CREATE TABLE reading_condition_means (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    condition VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    roi INTEGER NOT NULL,
    n_clusters INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    std_error DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
