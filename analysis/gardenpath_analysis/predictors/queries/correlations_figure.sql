-- A row is one of three correlations with a study's mean reading times: predictor, baseline or partial.
-- noqa: disable=RF05
WITH correlations AS (
    SELECT
        reading_time_correlations.measure AS reading,
        label AS predictor,
        reading_time_correlations.n_cells,
        reading_time_correlations.pearson_r AS "predictor's r",
        reading_time_correlations.baseline_r AS "baseline's r",
        reading_time_correlations.partial_r AS "partial r"
    FROM reading_time_correlations
    INNER JOIN predictors USING (predictor_id, label)
    WHERE reading_time_correlations.study = $study AND predictors.kind != 'baseline'
)

SELECT * FROM correlations
UNPIVOT (r FOR measure IN ("predictor's r", "baseline's r", "partial r"))
ORDER BY reading ASC, predictor ASC, measure DESC
