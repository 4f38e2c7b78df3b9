-- A row is the number and percentage of one responder's errors that are of one type.
SELECT
    study,
    responder,
    error_type,
    n_errors AS errors,
    100 * share_of_errors AS percent
FROM qa_error_types
ORDER BY study ASC, responder <> 'people' ASC, responder ASC, n_errors DESC, error_type ASC
