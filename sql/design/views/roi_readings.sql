-- A row is a reading of an experimental sentence at one distance from the critical word or region.
-- Several words of one region give their mean, or for single binary trials, whether any was 1.
--
-- participant: The participant's number within the study. NULL for a mean.
-- value: Milliseconds, or 0 to 1 for a binary measure.
-- word_length: The letters of what was read.
-- frequency: Its Zipf frequency, summed over a region.
SELECT
    kept_readings.study,
    kept_readings.measure,
    kept_readings.participant,
    sentences.item,
    sentences.condition,
    sentences.cell,
    segments.roi,
    CASE
        WHEN bool_and(reading_measures.is_binary AND reading_measures.grain = 'trial')
            THEN max(kept_readings.value)
        ELSE avg(kept_readings.value)
    END AS value,
    avg(segment_controls.word_length) AS word_length,
    avg(segment_controls.frequency) AS frequency
FROM kept_readings
INNER JOIN reading_measures USING (study, measure, unit)
INNER JOIN segments USING (sentence_id, unit, position)
INNER JOIN segment_controls USING (sentence_id, unit, position)
INNER JOIN sentences USING (sentence_id)
WHERE sentences.kind = 'experimental' AND segments.roi IS NOT NULL
GROUP BY ALL
