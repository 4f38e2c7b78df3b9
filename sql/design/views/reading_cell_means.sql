-- A row is a condition-by-region mean of reading time, beside a predictor's mean over the same readings.
-- The predictor covers every one of them.
--
-- place: The region's number. For readings of words, their distance from the critical word or region.
-- rt_ms: The mean reading time.
-- value: The predictor's mean.
-- baseline: What predicts reading time trivially: a region's word_count, or a word's word_length.
-- baseline_value: The baseline's mean.
WITH segment_times AS (
    SELECT
        times.*,
        sentences.condition,
        CASE WHEN reading_measures.grain = 'condition' THEN 'all' ELSE sentences.cell END AS cell,
        CASE
            WHEN times.unit = 'word' AND reading_measures.grain != 'condition'
                THEN coalesce(segments.roi, times.position)
            ELSE times.position
        END AS place,
        CASE WHEN times.unit = 'word' THEN 'word_length' ELSE 'word_count' END AS baseline,
        CASE
            WHEN times.unit = 'word' THEN segment_controls.word_length
            ELSE segments.word_count
        END AS baseline_value
    FROM segment_reading_times AS times
    INNER JOIN reading_measures USING (study, measure, unit)
    INNER JOIN segments USING (sentence_id, unit, position)
    INNER JOIN segment_controls USING (sentence_id, unit, position)
    INNER JOIN sentences USING (sentence_id)
    WHERE sentences.kind = 'experimental'
),

counted_times AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY study, measure, condition, cell, place) AS n_segments
    FROM segment_times
)

SELECT
    counted_times.study,
    counted_times.measure,
    segment_predictors.predictor_id,
    counted_times.condition,
    counted_times.cell,
    counted_times.unit,
    counted_times.place,
    counted_times.baseline,
    weighted_avg(counted_times.rt_ms, counted_times.n_readings) AS rt_ms,
    weighted_avg(segment_predictors.value, counted_times.n_readings) AS value,
    weighted_avg(counted_times.baseline_value, counted_times.n_readings) AS baseline_value
FROM counted_times
INNER JOIN segment_predictors USING (sentence_id, unit, position)
GROUP BY ALL
HAVING count(*) = max(counted_times.n_segments)
