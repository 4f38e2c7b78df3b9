-- A row is a participant, with the reason for excluding them. NULL if they are included.
WITH excluded_participants AS (
    SELECT * FROM excluded_trials
    WHERE scope = 'participant'
)

SELECT any_value(excluded_participants.exclusion) AS exclusion
FROM trial_order
LEFT JOIN excluded_participants USING (study, participant, sentence_id)
WHERE trial_order.study = $study
GROUP BY trial_order.participant
