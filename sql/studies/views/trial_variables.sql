-- A row is a kept variable's value in one trial, whatever the level at which it varies.
--
-- variable: The variable's name.
-- varies_by: participant, item, sentence or trial.
-- value: The value as text. A missing value has no row.
-- number: The value as a number. NULL if it is not one.
WITH join_keys AS (
    SELECT
        trial_order.study,
        trial_order.participant,
        trial_order.sentence_id,
        levels.varies_by,
        CASE WHEN levels.varies_by IN ('participant', 'trial') THEN trial_order.participant END
            AS participant_key,
        CASE WHEN levels.varies_by != 'participant' THEN sentences.item END AS item_key,
        CASE WHEN levels.varies_by IN ('sentence', 'trial') THEN trial_order.sentence_id END
            AS sentence_key
    FROM trial_order
    INNER JOIN sentences USING (study, sentence_id)
    CROSS JOIN (VALUES ('participant'), ('item'), ('sentence'), ('trial')) AS levels (varies_by)
)

SELECT
    join_keys.study,
    join_keys.participant,
    join_keys.sentence_id,
    variables.variable,
    variables.varies_by,
    variables.value,
    variables.number
FROM join_keys
INNER JOIN variables
    ON
        join_keys.study = variables.study
        AND join_keys.participant_key IS NOT DISTINCT FROM variables.participant
        AND join_keys.item_key IS NOT DISTINCT FROM variables.item
        AND join_keys.sentence_key IS NOT DISTINCT FROM variables.sentence_id
