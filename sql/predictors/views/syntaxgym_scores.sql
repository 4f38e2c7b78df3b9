-- A row is a predictor's score on a SyntaxGym suite, beside the score published for the same model.
--
-- suite: The test suite.
-- n_passed: The number of items that meet all the suite's predictions.
-- accuracy: Their share.
-- published_n_passed: The published number. NULL if there is none for this model.
-- n_agreeing: The number of items on which our result and the published one agree.
SELECT
    computed.study,
    computed.predictor_id,
    computed.predictor,
    computed.model,
    computed.label,
    computed.suite,
    count(*) AS n_items,
    count(*) FILTER (computed.passed) AS n_passed,
    avg(computed.passed::INTEGER) AS accuracy,
    sum(published.passed::INTEGER)::INTEGER AS published_n_passed,
    sum((computed.passed = published.passed)::INTEGER)::INTEGER AS n_agreeing
FROM syntaxgym_passes AS computed
LEFT JOIN published_passes AS published
    ON
        computed.study = published.study
        AND computed.suite = published.suite
        AND computed.item = published.item
        AND computed.model = published.model
GROUP BY ALL
