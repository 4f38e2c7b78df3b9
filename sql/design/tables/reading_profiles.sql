-- A row is people's mean reading of one word in one condition, or of one region if regions were read.
--
-- distance: How many words it lies after the first critical word, or regions after the critical region.
-- example: The text there in the condition's first sentence. NULL if that is unknown.
-- is_critical: Whether that text is critical.
-- participants: The levels of the groups of participants that the mean is of. NULL for everyone.
-- n_clusters: The number of participants that the interval is over, or of items for item means.
-- estimate: The mean of their means: milliseconds, a proportion, or points of a scale.
-- std_error: Its standard error within participants (Cousineau and Morey), for comparing conditions.
CREATE TABLE reading_profiles (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    unit VARCHAR NOT NULL,
    distance INTEGER NOT NULL,
    example VARCHAR,
    is_critical BOOLEAN NOT NULL,
    condition VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    participants VARCHAR,
    n_clusters INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    std_error DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
