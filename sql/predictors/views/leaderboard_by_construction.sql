-- A row is a predictor of the leaderboard within one construction, or one cell of another design.
--
-- measure: The measure of the study's own readings, or 'published' for effects that came with the study.
-- effect: The predictor's mean effect, in its own unit.
-- observed_ms: People's mean effect.
-- pearson_r: The correlation over this construction's items.
-- predicted_ms: The effect in milliseconds, calibrated on other text.
-- share_explained: predicted_ms over observed_ms.
-- share_low: Lower end of its 95% interval.
-- share_high: Upper end of its 95% interval.
WITH calibrated AS (
    SELECT * FROM predicted_effects
    WHERE method = 'calibrated'
)

SELECT
    scores.*,
    calibrated.predicted_ms,
    calibrated.share_explained,
    calibrated.share_low,
    calibrated.share_high
FROM within_construction_scores AS scores
LEFT JOIN calibrated USING (study, measure, predictor_id, cell)
