-- A row is a level of a between-participant variable, with its number of included participants.
WITH excluded_participants AS (
    SELECT * FROM excluded_trials
    WHERE scope = 'participant'
)

SELECT
    variables.value,
    count(*) AS participant_count
FROM variables
SEMI JOIN trial_order USING (study, participant)
ANTI JOIN excluded_participants USING (study, participant)
WHERE variables.study = $study AND variables.variable = $variable  -- noqa: RF02
GROUP BY variables.value
ORDER BY variables.value
