-- A row is one responder's accuracy on one question type in one condition.
SELECT
    question_type,
    condition,
    responder,
    accuracy,
    ci_low,
    ci_high,
    n_responses
FROM qa_accuracy
WHERE study = $study AND question_kind = $question_kind
ORDER BY question_type, condition, responder <> 'people', responder
