-- A row is the run that stands for a predictor in a study. It is the reference model's, if there is one.
-- After that, the widest coverage of the experimental sentences counts, and then `predictor_preferences`.
--
-- covers_items: Whether it has a value on any experimental sentence, and not on fillers alone.
WITH coverage AS (
    SELECT
        sentences.study,
        word_predictors.predictor_id,
        count(*) FILTER (sentences.kind = 'experimental') AS n_words
    FROM word_predictors
    INNER JOIN sentences USING (sentence_id)
    GROUP BY ALL
)

SELECT
    coverage.study,
    predictors.*,
    coverage.n_words > 0 AS covers_items
FROM coverage
INNER JOIN predictors USING (predictor_id)
INNER JOIN predictor_preferences USING (predictor_id)
QUALIFY row_number() OVER (
    PARTITION BY coverage.study, predictors.predictor, predictors.kind
    ORDER BY
        coverage.n_words > 0 DESC,
        predictor_preferences.is_reference DESC,
        coverage.n_words DESC,
        predictor_preferences.preference ASC
) = 1
