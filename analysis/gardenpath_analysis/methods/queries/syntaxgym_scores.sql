-- A row is a predictor's result on one SyntaxGym suite, with the published result.
SELECT
    study,
    label AS predictor,
    suite,
    n_items AS items,
    n_passed AS passed,
    published_n_passed AS published,
    n_agreeing AS agreeing
FROM syntaxgym_scores
ORDER BY ALL
