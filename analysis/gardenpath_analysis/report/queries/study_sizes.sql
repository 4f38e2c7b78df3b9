-- A row is a study that has experimental sentences, with their number and that of participants with readings.
SELECT
    sentences.study,
    count(DISTINCT sentences.sentence_id) AS sentence_count,
    (
        SELECT count(DISTINCT readings.participant) FROM readings
        WHERE readings.study = sentences.study
    ) AS participant_count
FROM sentences
WHERE sentences.kind = 'experimental'
GROUP BY sentences.study
ORDER BY sentences.study
