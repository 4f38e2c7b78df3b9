-- A row is the mean reading time of one word or region, for a measure that has values for each sentence.
SELECT
    study,
    measure,
    unit,
    segment_reading_times.sentence_id,
    segment_reading_times.position,
    segment_reading_times.rt_ms
FROM segment_reading_times
INNER JOIN reading_measures USING (study, measure, unit)
WHERE reading_measures.grain != 'condition'
ORDER BY ALL
