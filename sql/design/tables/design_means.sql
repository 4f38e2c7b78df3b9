-- A row is people's mean in one condition at a place that is tested: of reading, accuracy or a rating.
--
-- measure: The measure of reading, or accuracy, or the name of a rating scale.
-- response_kind: duration, binary (such as regressions), accuracy, rating, or choice (ratings of 0 or 1).
-- place: As in `design_tests`.
-- participants: The group of participants whose mean it is. NULL for everyone.
-- n_clusters: The number of participants that the interval is over, or of items for item means.
-- estimate: The mean of their means: milliseconds, a proportion, or points of a scale.
-- std_error: Its standard error within participants (Cousineau and Morey), for comparing conditions.
CREATE TABLE design_means (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    response_kind VARCHAR NOT NULL,
    place VARCHAR NOT NULL,
    roi INTEGER,
    condition VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    participants VARCHAR,
    n_clusters INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    std_error DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
