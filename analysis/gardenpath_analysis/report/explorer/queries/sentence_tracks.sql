-- A row is one track's values in a sentence: [position, value] for a predictor, and
-- [position, milliseconds, reading count] for a reading measure. `label` matches that of study_tracks.sql.
SELECT
    sentences.sentence_id,
    predictors.label,
    list(
        [word_predictors.word_index, round(word_predictors.value, 3)] ORDER BY word_predictors.word_index
    ) AS "values"  -- noqa: RF06
FROM sentences
INNER JOIN featured_predictors USING (study)
INNER JOIN predictors USING (predictor_id)
INNER JOIN word_predictors USING (sentence_id, predictor_id)
WHERE sentences.kind = 'experimental'
GROUP BY ALL
UNION ALL
SELECT
    sentence_id,
    'people (' || measure || ')' AS label,
    list([position, round(rt_ms), n_readings] ORDER BY position) AS "values"  -- noqa: RF06
FROM segment_reading_times
GROUP BY sentence_id, measure
ORDER BY sentence_id, label
