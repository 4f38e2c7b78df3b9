-- A row is the mean reading time of a word or region of one sentence, after exclusions.
--
-- rt_ms: The mean over participants.
SELECT
    kept_readings.study,
    kept_readings.measure,
    kept_readings.sentence_id,
    kept_readings.unit,
    kept_readings.position,
    avg(kept_readings.value) AS rt_ms,
    count(*) AS n_readings
FROM kept_readings
INNER JOIN reading_measures USING (study, measure)
WHERE NOT reading_measures.is_binary
GROUP BY ALL
