-- The one row has a study's title and note, its number of participants, and which data it has.
WITH participants AS (
    SELECT count(DISTINCT participant) AS participant_count
    FROM trial_order
    WHERE study = $study
),

responses AS (
    SELECT study FROM readings
    UNION ALL
    SELECT study FROM ratings
),

critical_words AS (
    SELECT sentences.study
    FROM words
    INNER JOIN sentences USING (sentence_id)
    WHERE words.roi = 0
)

SELECT
    studies.title,
    studies.note,
    participants.participant_count,
    studies.study IN (SELECT responses.study FROM responses) AS has_responses,
    studies.study IN (SELECT critical_words.study FROM critical_words) AS has_critical_word
FROM studies
CROSS JOIN participants
WHERE studies.study = $study  -- noqa: RF02
