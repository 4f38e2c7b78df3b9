-- A row is a model's accuracy on one yes/no question type in one condition, with the participants' accuracy.
SELECT
    study,
    responder,
    condition,
    question_type,
    n_questions AS questions,
    raw_accuracy,
    accuracy,
    yes_rate,
    human_accuracy
FROM yes_no_accuracy
ORDER BY ALL
