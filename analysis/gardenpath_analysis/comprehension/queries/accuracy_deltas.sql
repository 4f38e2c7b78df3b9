-- A row is a difference in one responder's accuracy between two levels, overall or within a construction.
-- Yes/no answers count only if the model `can_answer`, as in contrast_deltas.sql.
SELECT
    concat(nullif(within_level, 'all') || ': ', level, ' − ', baseline) AS difference,
    responder,
    if(question_kind = 'span', replace(source, 'run', 'run here'), question_type) AS answers,
    100 * delta AS points,
    100 * ci_low AS ci_low,
    100 * ci_high AS ci_high,
    p_value
FROM qa_accuracy_comparisons
WHERE
    study = $study
    AND question_kind = $question_kind
    AND scoring = 'lenient'
    AND factor NOT IN ('responder', 'construction')
    AND within_factor IN ('all', 'construction')
    AND (question_kind = 'yes_no' OR question_type = 'all')
    AND (
        question_kind <> 'yes_no'
        OR responder = 'people'
        OR responder IN (
            SELECT models.responder FROM yes_no_competence AS models
            WHERE models.can_answer
        )
    )
-- A response bias moves the yes/no question types in opposite directions, so they are never pooled.
QUALIFY question_type <> 'all' OR NOT bool_or(question_type <> 'all') OVER ()
ORDER BY within_level <> 'all', difference, responder <> 'people', responder, question_type
