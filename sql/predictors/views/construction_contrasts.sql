-- A row tests whether a predictor's effect differs between two constructions, such as NP/Z and NP/S.
SELECT * EXCLUDE (is_chosen)
FROM construction_tests
WHERE is_chosen
