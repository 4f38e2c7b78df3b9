-- A row is a trial, with its position in the participant's session as the value.
SELECT
    participant,
    sentence_id AS _sentence,
    trial::DOUBLE AS value
FROM trial_order
WHERE study = $study
