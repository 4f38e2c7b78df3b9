-- A row is a factor of a study, with its levels in order.
SELECT
    factor,
    list(level ORDER BY level_order) AS levels
FROM factor_levels
WHERE study = $study
GROUP BY factor
ORDER BY factor
