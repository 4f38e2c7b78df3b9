-- A row is a reading that the analyses use. A condition's mean is repeated for each of its sentences.
--
-- participant: The participant's number within the study. NULL for a mean.
-- value: Milliseconds, or 0 to 1 for a binary measure.
SELECT
    study,
    measure,
    participant,
    sentence_id,
    unit,
    position,
    value
FROM screened_readings
WHERE exclusion IS NULL AND sentence_id IS NOT NULL
UNION ALL
SELECT
    means.study,
    means.measure,
    means.participant,
    sentences.sentence_id,
    means.unit,
    means.position,
    means.value
FROM screened_readings AS means
INNER JOIN sentences USING (study, condition)
WHERE means.exclusion IS NULL AND means.sentence_id IS NULL AND sentences.kind = 'experimental'
