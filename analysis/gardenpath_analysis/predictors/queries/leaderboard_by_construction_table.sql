-- A row is a predictor's correlation and predicted effect within one construction.
SELECT
    study,
    measure,
    cell,
    label AS predictor,
    pearson_r AS r,
    ci_low,
    ci_high,
    observed_ms,
    predicted_ms,
    share_explained,
    share_low,
    share_high
FROM leaderboard_by_construction
ORDER BY ALL
