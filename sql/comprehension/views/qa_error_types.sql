-- A row counts one type of error that people or a model made on span questions, by the lenient rule.
--
-- n_errors: The number of such errors.
-- share_of_errors: Their share of the responder's errors in the study.
-- share_of_responses: Their share of all the responder's answers in the study.
WITH counts AS (
    SELECT
        study,
        responder,
        source,
        model,
        error_type,
        count(*) AS n_responses
    FROM qa_responses
    WHERE scoring = 'lenient' AND question_kind = 'span'
    GROUP BY ALL
)

SELECT
    * RENAME (n_responses AS n_errors),
    n_responses / sum(n_responses) FILTER (error_type IS NOT NULL) OVER responders AS share_of_errors,
    n_responses / sum(n_responses) OVER responders AS share_of_responses
FROM counts
WINDOW responders AS (PARTITION BY study, responder)
QUALIFY error_type IS NOT NULL
