-- A row is a model's result on the yes/no competence check.
SELECT
    responder,
    n_simple AS simple_questions,
    simple_accuracy,
    discrimination,
    can_answer
FROM yes_no_competence
ORDER BY ALL
