-- A row is an experimental trial of a participant who is not excluded.
WITH excluded_participants AS (
    SELECT * FROM excluded_trials
    WHERE scope = 'participant'
)

SELECT
    participant,
    sentences.item,
    sentences.condition
FROM trial_order
INNER JOIN sentences USING (study, sentence_id)
ANTI JOIN excluded_participants USING (study, participant)
WHERE sentences.study = $study AND sentences.kind = 'experimental'
