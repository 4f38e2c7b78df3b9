-- A row is the line that predicts one participant's reading times from length, over all their kept readings.
-- A reading's residual time is what it takes beyond that line.
--
-- participant: The participant's number within the study. NULL for item means.
-- intercept_ms: The line's value at no letters.
-- ms_per_letter: Its slope. 0 if all that the participant read is of one length.
WITH regressions AS (
    SELECT
        kept_readings.study,
        kept_readings.measure,
        kept_readings.participant,
        avg(kept_readings.value) AS mean_ms,
        avg(segment_controls.word_length) AS mean_length,
        coalesce(nullif(regr_slope(kept_readings.value, segment_controls.word_length), 'NaN'), 0)
            AS ms_per_letter
    FROM kept_readings
    INNER JOIN segment_controls USING (study, sentence_id, unit, position)
    GROUP BY ALL
)

SELECT
    study,
    measure,
    participant,
    mean_ms - ms_per_letter * mean_length AS intercept_ms,
    ms_per_letter
FROM regressions
