-- A row is a pair of experimental sentences that differ in the study's contrast, such as ambiguity.
--
-- first_id: The sentence at the contrast's first level.
-- second_id: The sentence at its second level.
-- added_words: How many more words the second sentence has.
SELECT
    study,
    item,
    any_value(construction) AS construction,
    cell,
    max(sentence_id) FILTER (contrast_sign = 1) AS first_id,
    max(sentence_id) FILTER (contrast_sign = -1) AS second_id,
    -sum(contrast_sign * word_count)::INTEGER AS added_words
FROM sentences
WHERE kind = 'experimental' AND contrast_sign IS NOT NULL
GROUP BY study, item, cell
HAVING count(*) = 2 AND sum(contrast_sign) = 0
