-- A row is a question, with its accepted `answers` and the distinct `responses` of participants and models.
-- A blank response is the empty string. `responses` is NULL if the question has none.
WITH responses AS (
    SELECT
        question_id,
        coalesce(answer, '') AS answer
    FROM qa_results_by_source
    UNION
    SELECT
        question_id,
        coalesce(answer, '') AS answer
    FROM human_answers
)

SELECT
    questions.question_id,
    questions.sentence_id,
    questions.kind,
    sentences.sentence,
    questions.question,
    questions.answers,
    list(responses.answer ORDER BY responses.answer) FILTER (responses.answer IS NOT NULL) AS responses
FROM questions
INNER JOIN sentences USING (sentence_id)
LEFT JOIN responses USING (question_id)
GROUP BY ALL
ORDER BY questions.question_id
