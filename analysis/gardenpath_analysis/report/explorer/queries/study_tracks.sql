-- A row is a track of a study: a featured predictor or a reading measure, which the explorer draws as a row
-- of bars. `low` and `high` bound its values and zero. `label` matches that of sentence_tracks.sql.
SELECT
    sentences.study,
    predictors.label,
    predictors.predictor AS name,
    predictors.run_name AS run,
    predictors.value_unit AS unit,
    'word' AS covers,
    NULL AS grain,
    round(least(min(word_predictors.value), 0), 3) AS low,
    round(greatest(max(word_predictors.value), 0), 3) AS high
FROM sentences
INNER JOIN featured_predictors USING (study)
INNER JOIN predictors USING (predictor_id)
INNER JOIN word_predictors USING (sentence_id, predictor_id)
WHERE sentences.kind = 'experimental'
GROUP BY ALL
UNION ALL
SELECT
    times.study,
    'people (' || times.measure || ')' AS label,
    'people' AS name,
    times.measure AS run,
    'ms' AS unit,
    times.unit AS covers,
    reading_measures.grain,
    round(least(min(times.rt_ms), 0)) AS low,
    round(greatest(max(times.rt_ms), 0)) AS high
FROM segment_reading_times AS times
INNER JOIN reading_measures USING (study, measure, unit)
INNER JOIN sentences USING (study, sentence_id)
WHERE sentences.kind = 'experimental'
GROUP BY times.study, times.measure, times.unit, reading_measures.grain
ORDER BY grain ASC NULLS FIRST, label DESC
