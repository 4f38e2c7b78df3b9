-- A row is a question that both a model and people answered, by the lenient rule.
--
-- model_p_correct: The model's probability of the right answer to a yes/no question, otherwise 1 or 0.
-- human_accuracy: The share of people who were right.
-- n_people: The number of people's answers.
WITH human_results AS (
    SELECT
        question_id,
        avg(correct::INTEGER) AS human_accuracy,
        count(*) AS n_people
    FROM qa_responses
    WHERE scoring = 'lenient' AND source = 'people'
    GROUP BY question_id
)

SELECT
    models.study,
    models.question_kind,
    models.responder,
    models.source,
    models.model,
    models.item,
    models.construction,
    models.condition,
    models.question_type,
    models.question_id,
    models.p_correct AS model_p_correct,
    human_results.human_accuracy,
    human_results.n_people
FROM qa_responses AS models
INNER JOIN human_results ON models.question_id = human_results.question_id
WHERE models.scoring = 'lenient' AND models.source <> 'people'
