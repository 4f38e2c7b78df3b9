-- A row is a value of an imported variable. The keys that it doesn't vary by are NULL.
SELECT
    participant,
    item,
    sentence_id AS _sentence,
    value,
    number
FROM variables
WHERE study = $study AND variable = $variable
