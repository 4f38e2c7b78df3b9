-- A row is a model's and the participants' accuracy on a question, with the binomial variance of the latter.
-- Each question has a row for each `comparison`, under its construction and under 'all'.
-- For 'within_cells', the accuracies are centred on the mean of their condition and question type.
WITH accuracies AS (
    SELECT
        *,
        human_accuracy * (1 - human_accuracy) / nullif(n_people - 1, 0) AS noise_variance
    FROM qa_question_accuracy
),

comparisons AS (
    SELECT
        *,
        'questions' AS comparison
    FROM accuracies
    UNION ALL
    SELECT
        * REPLACE (
            round(model_p_correct - avg(model_p_correct) OVER cell, 12) AS model_p_correct,
            round(human_accuracy - avg(human_accuracy) OVER cell, 12) AS human_accuracy,
            noise_variance * (1 - 1 / count(*) OVER cell) AS noise_variance
        ),
        'within_cells' AS comparison
    FROM accuracies
    WINDOW cell AS (PARTITION BY study, question_kind, responder, construction, condition, question_type)
)

SELECT * REPLACE (unnest(list_distinct(['all', construction])) AS construction)
FROM comparisons
ORDER BY ALL
