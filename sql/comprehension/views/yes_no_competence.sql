-- A row says whether a model can answer yes/no questions at all, over every study that it read.
-- Simple questions are those of the type 'simple' and those on fillers. In a study that has no such type, so
-- are those that nine in ten of at least five people got right.
--
-- n_simple: The number of simple questions.
-- simple_accuracy: Its accuracy on them, with those whose answer is Yes and No counting equally.
-- discrimination: How much more often it says Yes when that is right than when not, over all questions.
--   A model that always gives one answer has 0, however many simple questions that gets right.
-- can_answer: Whether simple_accuracy is at least 0.8 and discrimination at least 0.1. NULL if there are
--   fewer than ten simple questions, or all questions have one answer. Findings name only models that can.
WITH easy_questions AS (
    SELECT question_id
    FROM human_qa_results
    WHERE question_kind = 'yes_no'
    GROUP BY question_id
    HAVING count(lenient_correct) >= 5 AND avg(lenient_correct::INTEGER) >= 0.9
),

answers AS (
    SELECT
        results.responder,
        results.model,
        results.correct::INTEGER AS correct,
        questions.answers[1] AS correct_answer,
        coalesce(lower(results.question_type) = 'simple', FALSE) AS has_simple_type,
        has_simple_type OR sentences.kind = 'filler' OR (
            easy_questions.question_id IS NOT NULL
            AND NOT bool_or(has_simple_type) OVER (PARTITION BY results.study)
        ) AS is_simple
    FROM qa_results AS results
    INNER JOIN questions ON results.question_id = questions.question_id
    INNER JOIN sentences ON questions.sentence_id = sentences.sentence_id
    LEFT JOIN easy_questions ON results.question_id = easy_questions.question_id
    WHERE results.question_kind = 'yes_no'
),

accuracy_by_answer AS (
    SELECT
        responder,
        model,
        count(*) FILTER (is_simple) AS n_simple,
        avg(correct) FILTER (is_simple) AS simple_accuracy,
        avg(correct) AS accuracy
    FROM answers
    GROUP BY responder, model, correct_answer
),

models AS (
    SELECT
        responder,
        model,
        sum(n_simple)::INTEGER AS n_simple,
        avg(simple_accuracy) AS simple_accuracy,
        CASE WHEN count(*) = 2 THEN sum(accuracy) - 1 END AS discrimination
    FROM accuracy_by_answer
    GROUP BY responder, model
)

SELECT
    *,
    CASE
        WHEN n_simple >= 10 THEN round(simple_accuracy, 9) >= 0.8 AND round(discrimination, 9) >= 0.1
    END AS can_answer
FROM models
