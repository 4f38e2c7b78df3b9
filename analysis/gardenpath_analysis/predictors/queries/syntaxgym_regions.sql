-- A row is a surprisal predictor's sum over one region of a SyntaxGym sentence.
-- The value is NULL if any of the region's words is unscored.
SELECT
    sentences.study,
    sentence_factors.level AS suite,
    predictor_id,
    sentences.item,
    words.region,
    sentences.condition,
    if(count(word_predictors.value) = count(*), sum(word_predictors.value), NULL) AS value
FROM sentences
INNER JOIN sentence_factors USING (sentence_id)
INNER JOIN words USING (sentence_id)
CROSS JOIN predictors
LEFT JOIN word_predictors USING (predictor_id, sentence_id, word_index)
WHERE sentence_factors.factor = 'suite' AND predictors.predictor IN ('surprisal', 'uncorrected_surprisal')
GROUP BY ALL
ORDER BY ALL
