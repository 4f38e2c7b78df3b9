-- A row is one trial's reading of one analysis region.
-- Several segments give their mean, or for single binary trials, whether any was 1.
SELECT
    study,
    measure,
    unit,
    reading_measures.grain,
    if(reading_measures.is_binary, 'binary', 'duration') AS kind,
    segment_places.place,
    segment_places.roi,
    kept_readings.participant,
    sentence_id AS _sentence,
    count(*) AS _segment_count,
    if(
        reading_measures.is_binary AND reading_measures.grain = 'trial',
        max(kept_readings.value),
        avg(kept_readings.value)
    ) AS _value
FROM kept_readings
INNER JOIN segment_places USING (study, sentence_id, unit, position)
INNER JOIN reading_measures USING (study, measure, unit)
WHERE study = $study
GROUP BY
    study, measure, unit, reading_measures.grain, reading_measures.is_binary,
    segment_places.place, segment_places.roi, kept_readings.participant, sentence_id
ORDER BY
    reading_measures.is_binary, measure, segment_places.place != 'span', segment_places.roi,
    segment_places.place, kept_readings.participant, sentence_id
