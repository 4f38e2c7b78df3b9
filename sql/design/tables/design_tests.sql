-- A row is a test of a study's design in one model of people's responses. `design_effects` is easier to read.
--
-- measure: What was measured of reading, or else accuracy or a rating scale.
-- response_kind: duration, binary (such as regressions), accuracy, rating, or choice (ratings of 0 or 1).
-- place: span, position 0, position 1 and so on, or a region that the plan names. Otherwise sentence.
-- roi: Distance from the critical word or region. NULL unless the place is a position.
-- place_size: The mean number of words or regions that were read there.
-- fit_id: The row of `mixed_models` that it comes from. NULL for condition means, which allow no test.
-- formula_name: 'default', or the formula's name in study.yaml.
-- is_main: Whether the findings rest on this formula: the plan's first for the measure, or else the default.
-- response: rt, log_rt, residual_rt, regression, accuracy, rating or z_rating.
-- is_asked: False for a model that is fitted only to give another its test or its milliseconds.
-- gives_estimate: Whether `design_effects` takes the effect's size from this response.
-- gives_test: Whether it takes the test from this response.
-- estimate_unit: What the estimate counts, such as ms per word or log odds.
-- test_order: Its place among the study's tests, from 1.
-- contrast: The contrast's name, which says what is subtracted from what. An omnibus test has its factors'.
-- kind: main effect, interaction, simple effect, slope (of a numeric variable), or planned (from study.yaml).
-- variables: The factors and numeric variables whose effect it is. Empty for a planned contrast.
-- first_level: For a difference between two levels of one factor, the first. Otherwise NULL.
-- second_level: The level that is subtracted from it.
-- held: For a simple effect, the other factors' levels at which it is taken.
-- omnibus: The name of the omnibus test that it follows up. NULL if it is its term's only test.
-- is_omnibus: Whether it tests all the differences among three or more levels at once. It has no estimate.
-- estimate: In estimate_unit.
-- statistic: t or F for Satterthwaite's tests, chi-squared for a likelihood-ratio test.
-- numerator_df: The first of an F test's degrees of freedom. NULL for other tests.
-- test: The test behind the p-value, which is not corrected for the number of contrasts or places.
CREATE TABLE design_tests (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    response_kind VARCHAR NOT NULL,
    place VARCHAR NOT NULL,
    roi INTEGER,
    place_size DOUBLE NOT NULL,
    fit_id INTEGER,
    formula_name VARCHAR NOT NULL,
    is_main BOOLEAN NOT NULL,
    response VARCHAR NOT NULL,
    is_asked BOOLEAN NOT NULL,
    gives_estimate BOOLEAN NOT NULL,
    gives_test BOOLEAN NOT NULL,
    estimate_unit VARCHAR NOT NULL,
    test_order INTEGER NOT NULL,
    contrast VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    variables VARCHAR[] NOT NULL,
    first_level VARCHAR,
    second_level VARCHAR,
    held VARCHAR,
    omnibus VARCHAR,
    is_omnibus BOOLEAN NOT NULL,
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
