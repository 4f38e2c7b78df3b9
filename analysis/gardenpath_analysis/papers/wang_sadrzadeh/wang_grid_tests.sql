-- A row is the NP/Z-against-NP/S test of one model and parser in Wang and Sadrzadeh's grid.
--
-- two_sample_p_value: The p-value of Student's two-sample test, uncorrected.
-- holm_p_value: The same with Holm's correction for the cells of the grid that were run.
CREATE TABLE wang_grid_tests (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    two_sample_p_value DOUBLE NOT NULL,
    holm_p_value DOUBLE NOT NULL
);
