-- A row is one of three scores of a predictor, norm or baseline on one measure of a study.
SELECT
    board.rank,
    CASE
        WHEN board.is_norm
            THEN
                'norm: ' || board.label
                || if(board.rank IS NULL, ', ' || board.n_effects || ' effects', '')
        WHEN board.predictor_id IS NULL THEN 'baseline: ' || board.label
        ELSE board.label
    END AS predictor,
    scores.score,
    scores.value,
    scores.ci_low,
    scores.ci_high
FROM predictor_leaderboard AS board, (
    VALUES
        (1, 'held-out r', board.held_out_r, board.held_out_r_low, board.held_out_r_high),
        (2, 'r within constructions', board.within_r, board.within_r_low, board.within_r_high),
        (3, 'gain in held-out R squared', board.r2_gain, board.r2_gain_low, board.r2_gain_high)
) AS scores (score_order, score, value, ci_low, ci_high)
WHERE board.study = $study AND board.measure = $measure
ORDER BY board.held_out_r DESC, board.label ASC, scores.score_order ASC
