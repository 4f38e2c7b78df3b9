-- A row is the accuracy of people or a model on one type of question in one condition, under one
-- scoring rule.
--
-- n_responses: The number of responses behind the figure.
-- accuracy: The share of responses that are right.
-- mean_p_correct: A model's mean probability of the right yes/no answer. Otherwise the accuracy.
-- ci_low: Lower end of the 95% Wilson interval, which treats responses as independent.
-- ci_high: Upper end of that interval.
WITH cells AS (
    SELECT
        study,
        question_kind,
        scoring,
        responder,
        source,
        model,
        construction,
        condition,
        question_type,
        count(*) AS n_responses,
        avg(correct::INTEGER) AS accuracy,
        avg(p_correct) AS mean_p_correct
    FROM qa_responses
    GROUP BY ALL
),

wilson AS (
    SELECT
        *,
        pow(1.959964, 2) / n_responses AS weight,
        sqrt(weight * accuracy * (1 - accuracy) + pow(weight / 2, 2)) AS margin
    FROM cells
)

SELECT
    * EXCLUDE (weight, margin),
    (accuracy + weight / 2 - margin) / (1 + weight) AS ci_low,
    (accuracy + weight / 2 + margin) / (1 + weight) AS ci_high
FROM wilson
