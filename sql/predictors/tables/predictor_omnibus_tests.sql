-- A row tests whether a predictor differs among three or more levels, over the effect span and over items.
--
-- contrast: The test's name, as in `design_terms`.
-- statistic: F, from Hotelling's T squared.
-- numerator_df: The first of its degrees of freedom.
-- df: The second.
CREATE TABLE predictor_omnibus_tests (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    contrast VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    statistic DOUBLE NOT NULL,
    numerator_df DOUBLE NOT NULL,
    df DOUBLE NOT NULL,
    p_value DOUBLE NOT NULL
);
