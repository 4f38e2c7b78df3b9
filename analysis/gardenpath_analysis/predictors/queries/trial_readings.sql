-- A row is one participant's reading of one word or region of an experimental sentence, after exclusions.
SELECT
    kept_readings.study,
    measure,
    unit,
    reading_measures.is_binary,
    sentence_id,
    kept_readings.position,
    kept_readings.participant,
    kept_readings.value
FROM kept_readings
INNER JOIN reading_measures USING (study, measure, unit)
INNER JOIN sentences USING (sentence_id)
WHERE reading_measures.grain = 'trial' AND sentences.kind = 'experimental'
ORDER BY ALL
