-- A row is a condition in a cell of a study, with the style of its line in a chart. `line` sets the color and
-- `level` the dash pattern, so that the two conditions of a contrast have the same color.
SELECT DISTINCT
    study,
    condition,
    cell,
    contrast_level AS level,
    -contrast_sign AS level_order,
    if(contrast_level IS NULL OR cell = 'all', condition, cell) AS line
FROM sentences
