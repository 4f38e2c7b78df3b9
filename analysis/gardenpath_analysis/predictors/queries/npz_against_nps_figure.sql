-- A row is a featured predictor's NP/Z effect minus its NP/S effect in one study, with the interval.
SELECT
    concat_ws(', in ', predictor, featured_predictors.value_unit) AS predictor,
    study,
    contrasts.label,
    contrasts.effect - contrasts.other_effect AS difference,
    contrasts.ci_low,
    contrasts.ci_high,
    contrasts.p_value
FROM construction_contrasts AS contrasts
INNER JOIN featured_predictors USING (study, predictor_id, predictor)
WHERE
    contrasts.construction = 'NP/Z'
    AND contrasts.other_construction = 'NP/S'
    AND list_contains($studies, study)
ORDER BY ALL
