-- A row is a mixed model that could not be fitted, with the reason.
SELECT
    name AS model,
    failure
FROM mixed_models
WHERE study = $study AND failure IS NOT NULL
ORDER BY fit_id
