-- A row is a featured predictor's effect on one item. `cell` is NULL if the contrast spans several cells.
WITH contrast_cells AS (
    SELECT
        study,
        contrast,
        min(cell) AS cell
    FROM design_contrasts
    GROUP BY ALL
    HAVING min(cell) = max(cell) AND min(cell) != 'all'
)

SELECT
    featured_predictors.heading AS predictor,
    item_norms.contrast,
    item_norms.item,
    item_norms.effect,
    contrast_cells.cell
FROM item_norms
INNER JOIN featured_predictors USING (study, predictor_id, label)
LEFT JOIN contrast_cells USING (study, contrast)
WHERE item_norms.study = $study
ORDER BY ALL
