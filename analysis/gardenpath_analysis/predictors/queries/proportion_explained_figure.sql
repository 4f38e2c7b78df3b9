-- A row is the percentage of the human effect that a featured predictor explains in one construction.
SELECT
    label AS predictor,
    scores.cell AS construction,
    100 * scores.share_explained AS percent,
    100 * scores.share_low AS ci_low,
    100 * scores.share_high AS ci_high
FROM leaderboard_by_construction AS scores
INNER JOIN featured_predictors USING (study, predictor_id, label)
WHERE study = $study AND scores.measure = $measure AND scores.share_low IS NOT NULL
ORDER BY ALL
