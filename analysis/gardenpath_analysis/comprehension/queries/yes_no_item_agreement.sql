-- A row is the within-cell correlation with the participants of a model that can answer yes/no questions.
SELECT
    split_part(responder, '/', -1) AS short_name,
    pearson_r,
    ci_low,
    ci_high,
    noise_ceiling
FROM qa_item_agreement
WHERE
    study = $study
    AND question_kind = 'yes_no'
    AND construction = 'all'
    AND comparison = 'within_cells'
    AND pearson_r IS NOT NULL
    AND responder IN (
        SELECT models.responder FROM yes_no_competence AS models
        WHERE models.can_answer
    )
ORDER BY responder
