-- A row is the mean of a featured predictor in one condition of $study, at one distance from the critical
-- word. The caller defines `line_styles` from line_styles.sql.
SELECT
    featured_predictors.heading AS predictor,
    line_styles.line,
    line_styles.level,
    means.condition,
    means.roi,
    means.estimate,
    means.ci_low,
    means.ci_high
FROM predictor_condition_means AS means
INNER JOIN featured_predictors USING (study, predictor_id, label)
INNER JOIN line_styles USING (study, condition, cell)
WHERE means.study = $study AND means.roi BETWEEN -2 AND 2
ORDER BY featured_predictors.heading, line_styles.level_order, line_styles.line, means.condition, means.roi
