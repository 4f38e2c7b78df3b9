-- A row is a model's correlation with the participants over a study's questions of one kind.
-- Yes/no answers count only if the model `can_answer`, as in contrast_deltas.sql.
SELECT
    study,
    responder || if(question_kind = 'yes_no', ', yes or no', '') AS responder,
    comparison,
    pearson_r,
    ci_low,
    ci_high,
    noise_ceiling
FROM qa_item_agreement
WHERE
    construction = 'all'
    AND (
        question_kind <> 'yes_no'
        OR responder IN (
            SELECT models.responder FROM yes_no_competence AS models
            WHERE models.can_answer
        )
    )
ORDER BY ALL
