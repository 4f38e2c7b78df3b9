-- A row is the t-test of NP/Z against NP/S for one run of a predictor in one study.
-- noqa: disable=RF05
SELECT
    contrasts.study,
    label AS predictor,
    contrasts.effect AS "NP/Z",
    contrasts.other_effect AS "NP/S",
    contrasts.test,
    contrasts.t,
    contrasts.df,
    contrasts.p_value,
    contrasts.holm_p_value,
    contrasts.two_sample_p_value
FROM construction_contrasts AS contrasts
INNER JOIN predictors USING (predictor_id, label)
WHERE
    contrasts.construction = 'NP/Z'
    AND contrasts.other_construction = 'NP/S'
    AND predictors.kind != 'baseline'
ORDER BY contrasts.study = 'starter', contrasts.study, label
