-- A row is a predictor's correlation with the cell means of one measure of a study.
SELECT
    study,
    measure,
    label AS predictor,
    n_cells AS cells,
    pearson_r AS r,
    p_value,
    baseline,
    baseline_r,
    partial_r,
    partial_p_value
FROM reading_time_correlations
ORDER BY study ASC, measure ASC, pearson_r DESC, label ASC
