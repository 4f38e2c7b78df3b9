-- A row is the mean of a reading measure in one condition of $study, at one distance from the critical word.
-- The caller defines `line_styles` from line_styles.sql.
SELECT
    means.measure || if(reading_measures.is_binary, ', as a share', ', in ms') AS measure,
    line_styles.line,
    line_styles.level,
    means.condition,
    means.roi,
    means.estimate,
    means.ci_low,
    means.ci_high
FROM reading_condition_means AS means
INNER JOIN reading_measures USING (study, measure)
INNER JOIN line_styles USING (study, condition, cell)
WHERE means.study = $study AND means.roi BETWEEN -3 AND 5
ORDER BY measure, line_styles.level_order, line_styles.line, means.condition, means.roi
