-- A row is one cluster's mean reading in one cell, at one distance from the critical segment.
-- Trials cluster by participant and item means by item. A condition's mean is one cluster.
SELECT
    study,
    measure,
    roi_readings.roi,
    roi_readings.condition,
    roi_readings.cell,
    if(reading_measures.grain = 'item', roi_readings.item, roi_readings.participant::VARCHAR) AS cluster,
    avg(roi_readings.value) AS value,
    count(*) AS n
FROM roi_readings
INNER JOIN reading_measures USING (study, measure)
GROUP BY ALL
ORDER BY ALL
