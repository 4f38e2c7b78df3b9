-- A row is a study's mean signalling fraction, or its noise floor, at one number of completions.
WITH means AS (
    SELECT
        study,
        label,
        convergence.completions,
        unnest(['signalling fraction', 'noise floor']) AS measure,
        unnest([convergence.signalling_fraction, convergence.noise_floor]) AS mean
    FROM signalling_convergence AS convergence
    INNER JOIN predictors USING (entry, revision, parser)
    INNER JOIN featured_predictors USING (study, predictor_id, predictor, label)
    WHERE predictor = 'signalling_fraction'
)

SELECT * FROM means
WHERE mean IS NOT NULL
ORDER BY study ASC, measure DESC, completions ASC
