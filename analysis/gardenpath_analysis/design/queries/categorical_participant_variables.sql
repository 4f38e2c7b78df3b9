-- A row is a participant's value of a variable that has at least one non-numeric value.
SELECT
    variable,
    participant,
    value
FROM variables
WHERE study = $study AND varies_by = 'participant'
QUALIFY bool_or(number IS NULL) OVER (PARTITION BY variable)
ORDER BY ALL
