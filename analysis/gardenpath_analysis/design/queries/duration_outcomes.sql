-- A row counts a measure's single-trial durations with one outcome, beside the measure's cutoffs.
SELECT
    reading_bounds.*,
    reading_exclusions.outcome,
    reading_exclusions.n_readings
FROM reading_exclusions
INNER JOIN reading_bounds USING (study, measure)
WHERE
    reading_bounds.study = $study
    AND reading_exclusions.kind = 'experimental'
    AND reading_bounds.grain = 'trial'
    AND NOT reading_bounds.is_binary
ORDER BY reading_bounds.measure, reading_exclusions.outcome
