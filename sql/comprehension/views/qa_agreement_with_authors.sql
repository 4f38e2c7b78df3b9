-- A row compares a model that was run here with the answers that a study's authors released for it.
--
-- n_questions: The number of questions that both answered.
-- same_answers: How many answers are the same words, apart from outer punctuation.
SELECT
    computed.study,
    computed.responder,
    computed.model,
    count(*) AS n_questions,
    count(*) FILTER (
        trim(computed.answer, ' .,;:!?') = trim(regexp_replace(published.answer, '\s+', ' ', 'g'), ' .,;:!?')
    ) AS same_answers
FROM qa_results AS computed
INNER JOIN published_answers AS published
    ON computed.model = published.model AND computed.question_id = published.question_id
WHERE computed.source = 'run'
GROUP BY ALL
