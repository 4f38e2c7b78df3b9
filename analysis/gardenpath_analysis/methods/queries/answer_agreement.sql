-- A row is the number of a model's answers that match those that a study's authors released for it.
SELECT
    study,
    responder,
    n_questions AS questions,
    same_answers
FROM qa_agreement_with_authors
ORDER BY ALL
