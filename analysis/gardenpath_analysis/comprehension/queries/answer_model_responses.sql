-- A row is a response, as the input of the logistic mixed models.
-- The lenient rule is the only one that is valid for typed answers, so it scores the models too.
-- `questions` names the question set that one fit covers. Each yes/no question type is a separate set,
-- because a response bias moves the types in opposite directions.
SELECT
    study,
    construction,
    if(question_kind = 'span', 'span', 'yes_no ' || question_type) AS questions,
    responder,
    question_id,
    coalesce(participant, 0) AS participant,
    item,
    sentence_id,
    question_type,
    correct AS is_correct,
    (source = 'people')::INTEGER AS is_person,
    0.5 - is_person AS is_model
FROM qa_responses
WHERE scoring = 'lenient'
ORDER BY ALL
