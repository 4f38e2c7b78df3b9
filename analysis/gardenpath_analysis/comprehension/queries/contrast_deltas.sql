-- A row is the effect of a study's contrast on one responder's accuracy, in percentage points.
-- Yes/no answers count only if the model `can_answer`: otherwise a shift in its response bias would appear
-- as a change in accuracy.
WITH deltas AS (
    SELECT * FROM qa_accuracy_deltas
    WHERE question_kind = $question_kind AND source <> 'authors'
)

SELECT
    deltas.study,
    deltas.question_type,
    split_part(deltas.responder, '/', -1) AS short_name,
    deltas.factor,
    deltas.level,
    deltas.baseline,
    100 * deltas.delta AS delta,
    100 * deltas.ci_low AS ci_low,
    100 * deltas.ci_high AS ci_high
FROM deltas
INNER JOIN studies USING (study)
WHERE
    deltas.factor = studies.contrast
    AND (
        deltas.question_kind <> 'yes_no'
        OR deltas.responder = 'people'
        OR deltas.responder IN (
            SELECT models.responder FROM yes_no_competence AS models
            WHERE models.can_answer
        )
    )
ORDER BY deltas.question_type, deltas.source <> 'people', deltas.responder, deltas.level, deltas.baseline
