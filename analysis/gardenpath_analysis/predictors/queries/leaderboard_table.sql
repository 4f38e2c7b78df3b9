-- A row is a predictor, norm or baseline with its scores on one measure of a study.
SELECT
    study,
    measure,
    rank,
    label AS predictor,
    pearson_r AS r,
    held_out_r,
    held_out_r_low,
    held_out_r_high,
    within_r,
    within_r_low,
    within_r_high,
    r2_gain,
    r2_gain_low,
    r2_gain_high,
    share_explained
FROM predictor_leaderboard
ORDER BY ALL
