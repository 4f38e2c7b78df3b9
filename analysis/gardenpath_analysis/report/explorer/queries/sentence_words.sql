-- A row is an experimental sentence, with its words, their regions, and the critical words' positions.
SELECT
    sentences.sentence_id,
    sentences.context,
    list(words.word ORDER BY words.word_index) AS words,
    list(words.region ORDER BY words.word_index) AS regions,
    coalesce(list(words.word_index ORDER BY words.word_index) FILTER (WHERE words.roi = 0), []) AS critical
FROM sentences
INNER JOIN words USING (sentence_id)
WHERE sentences.kind = 'experimental'
GROUP BY ALL
ORDER BY sentences.sentence_id
