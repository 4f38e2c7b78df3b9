-- A row tests a predictor's effects in two constructions under one way of joining a region's words.
-- `construction_contrasts` has the rows of the chosen way.
--
-- is_chosen: Whether this is the aggregate that the other analyses use.
-- other_construction: The construction that is subtracted.
-- effect: The predictor's mean effect in `construction`, in its own unit.
-- other_effect: Its mean effect in `other_construction`.
-- test: 'paired' if the constructions have the same items, otherwise 'Welch'.
-- t: That test's statistic. The interval is for effect minus other_effect.
-- two_sample_t: Student's two-sample statistic, which ignores any pairing.
-- two_sample_p_value: Its two-sided p-value.
-- n_tests: The number of runs of this predictor that were tested on this pair of constructions.
-- holm_p_value: p_value with Holm's correction for n_tests.
-- two_sample_holm_p_value: two_sample_p_value with the same correction.
CREATE TABLE construction_tests (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    construction VARCHAR NOT NULL,
    other_construction VARCHAR NOT NULL,
    region_aggregate VARCHAR NOT NULL,
    is_chosen BOOLEAN NOT NULL,
    n_items INTEGER NOT NULL,
    effect DOUBLE NOT NULL,
    other_effect DOUBLE NOT NULL,
    test VARCHAR NOT NULL,
    t DOUBLE NOT NULL,
    df DOUBLE NOT NULL,
    p_value DOUBLE NOT NULL,
    ci_low DOUBLE NOT NULL,
    ci_high DOUBLE NOT NULL,
    two_sample_t DOUBLE NOT NULL,
    two_sample_p_value DOUBLE NOT NULL,
    n_tests INTEGER NOT NULL,
    holm_p_value DOUBLE NOT NULL,
    two_sample_holm_p_value DOUBLE NOT NULL
);
