-- A row is a featured predictor's contrast over the effect span.
SELECT
    featured_predictors.heading AS predictor,
    contrasts.contrast,
    contrasts.estimate,
    contrasts.ci_low,
    contrasts.ci_high,
    contrasts.p_value
FROM predictor_contrasts AS contrasts
INNER JOIN featured_predictors USING (study, predictor_id, label)
WHERE contrasts.study = $study AND contrasts.roi IS NULL
ORDER BY contrasts.label, contrasts.kind = 'simple effect', contrasts.kind = 'interaction', contrasts.contrast
