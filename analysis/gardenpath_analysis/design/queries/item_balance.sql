-- A row is the difference in one lexical property between the conditions of a contrast.
SELECT
    contrast,
    predictor AS property,
    difference,
    ci_low,
    ci_high,
    is_balanced
FROM item_balance
WHERE study = $study
ORDER BY is_balanced, contrast, predictor
