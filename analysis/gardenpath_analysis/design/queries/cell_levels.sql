-- A row is the level of one factor in one cell of a study's experimental sentences, in sentence order.
SELECT
    sentences.condition,
    sentences.cell,
    sentence_factors.factor,
    sentence_factors.level,
    min(sentence_id) AS first_sentence_id
FROM sentences
LEFT JOIN sentence_factors USING (sentence_id)
WHERE sentences.study = $study AND sentences.kind = 'experimental'  -- noqa: RF02
GROUP BY ALL
ORDER BY first_sentence_id
