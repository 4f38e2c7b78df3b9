-- A row is a response to an experimental question under one scoring rule: what the analyses read.
-- Imported answers of a model that was also run here appear only under the authors' own scoring.
--
-- participant: The participant's number. NULL for a model.
-- correct: Whether the response is right under this scoring.
-- p_correct: A model's probability of the right answer to a yes/no question, otherwise 1 or 0.
WITH all_results AS (
    SELECT * FROM qa_results_by_source
    UNION ALL BY NAME
    SELECT
        *,
        'people' AS responder,
        'people' AS source,
        FALSE AS superseded
    FROM human_qa_results
),

scored AS (
    SELECT
        * EXCLUDE (correct),
        unnest(['strict', 'lenient', 'recorded']) AS scoring,
        unnest([correct, lenient_correct, recorded_correct]) AS correct
    FROM all_results
)

SELECT
    scored.study,
    scored.question_kind,
    scored.scoring,
    scored.responder,
    scored.source,
    scored.model,
    scored.participant,
    scored.item,
    sentences.construction,
    scored.condition,
    sentences.sentence_id,
    scored.question_id,
    scored.question_type,
    scored.correct,
    coalesce(scored.p_correct, scored.correct::DOUBLE) AS p_correct,
    scored.error_type
FROM scored
INNER JOIN questions ON scored.question_id = questions.question_id
INNER JOIN sentences ON questions.sentence_id = sentences.sentence_id
WHERE
    sentences.kind = 'experimental'
    AND scored.correct IS NOT NULL
    AND (NOT scored.superseded OR scored.scoring = 'recorded')
