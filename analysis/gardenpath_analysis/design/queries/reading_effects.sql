-- A row is a contrast in one reading measure and analysis region, under one formula.
SELECT
    concat_ws(', ', measure, nullif(formula_name, 'default'), estimate_unit) AS panel,
    contrast,
    place AS position,
    estimate,
    ci_low,
    ci_high
FROM design_effects
WHERE study = $study AND place != 'sentence' AND NOT is_omnibus
ORDER BY panel, kind = 'simple effect', kind = 'interaction', contrast, test_order
