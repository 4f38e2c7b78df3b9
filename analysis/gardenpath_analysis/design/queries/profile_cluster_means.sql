-- A row is one cluster's mean reading in one cell, at one distance from the first critical segment.
WITH nearby_segments AS (
    SELECT
        sentence_id,
        sentences.item,
        sentences.condition,
        sentences.cell,
        segments.unit,
        segments.position,
        segments.position
        - min(segments.position) FILTER (segments.roi = 0) OVER (PARTITION BY sentence_id, segments.unit)
            AS distance
    FROM segments
    INNER JOIN sentences USING (sentence_id)
    WHERE sentences.study = $study AND sentences.kind = 'experimental'  -- noqa: RF02
    QUALIFY abs(distance) <= $max_distance  -- noqa: RF02
)

SELECT
    measure,
    unit,
    nearby_segments.distance,
    nearby_segments.condition,
    nearby_segments.cell,
    kept_readings.participant,
    if(reading_measures.grain = 'item', nearby_segments.item, kept_readings.participant::VARCHAR) AS cluster,
    avg(kept_readings.value) AS value
FROM kept_readings
INNER JOIN nearby_segments USING (sentence_id, unit, position)
INNER JOIN reading_measures USING (study, measure, unit)
WHERE study = $study
GROUP BY ALL
ORDER BY ALL
