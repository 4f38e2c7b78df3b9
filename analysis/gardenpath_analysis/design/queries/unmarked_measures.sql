-- A row is a measure of a study that has experimental sentences, but no critical word or region.
SELECT DISTINCT
    readings.study,
    readings.measure
FROM readings
WHERE
    readings.study IN (
        SELECT sentences.study FROM sentences
        WHERE sentences.kind = 'experimental'
    )
    AND readings.study NOT IN (SELECT segment_places.study FROM segment_places)
ORDER BY ALL
