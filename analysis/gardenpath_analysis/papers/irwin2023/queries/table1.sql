-- A row is one responder's accuracy on one question type, with a column for each condition.
-- noqa: disable=RF05
SELECT
    responder,
    question_type,
    max(accuracy) FILTER (condition = 'GP-A') AS "GP-A",
    max(accuracy) FILTER (condition = 'GP-U') AS "GP-U",
    max(accuracy) FILTER (condition = 'LC-A') AS "LC-A",
    max(accuracy) FILTER (condition = 'LC-U') AS "LC-U"
FROM irwin2023_table1
WHERE codes = 'corrected' AND scoring = if(responder = 'people', 'lenient', 'strict')
GROUP BY responder, question_type
ORDER BY responder <> 'people', responder, question_type
