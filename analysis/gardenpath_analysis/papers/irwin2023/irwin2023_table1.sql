-- A row is a cell of Table 1 of Irwin et al., with the corrected or the released condition codes.
-- The released codes count two unambiguous questions as ambiguous, so four cells have 41 or 39 and not 40.
--
-- codes: 'corrected' or 'released'.
-- condition: GP (garden path) or LC (local coherence), then A (ambiguous) or U.
-- n_responses: The number of responses behind the figure.
-- accuracy: The share of responses that are right.
WITH coded AS (
    SELECT
        responses.* EXCLUDE (condition),
        unnest(['corrected', 'released']) AS codes,
        unnest([responses.condition, left(questions.published_condition, 4)]) AS condition
    FROM qa_responses AS responses
    INNER JOIN questions ON responses.question_id = questions.question_id
    WHERE responses.study = 'irwin2023'
)

SELECT
    codes,
    scoring,
    responder,
    source,
    model,
    question_type,
    condition,
    count(*) AS n_responses,
    avg(correct::INTEGER) AS accuracy
FROM coded
GROUP BY ALL
