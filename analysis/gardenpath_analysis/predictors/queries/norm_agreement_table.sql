-- A row is a featured predictor's correlations with one norm of a study's items.
SELECT
    study,
    norm_agreement.variable AS norm,
    label AS predictor,
    norm_agreement.n_pairs,
    norm_agreement.pearson_r AS r,
    norm_agreement.within_r,
    norm_agreement.first_sentence_r
FROM norm_agreement
INNER JOIN featured_predictors USING (study, predictor_id, label)
ORDER BY ALL
