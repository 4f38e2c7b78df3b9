-- A row is the absolute difference between an entry's GPT-2 surprisal and a study's published values,
-- in thousandths of a bit.
SELECT
    study,
    entry,
    space_before_first_word,
    n_words AS words,
    1000 * mean_difference_bits AS mean_difference,
    1000 * max_difference_bits AS largest_difference
FROM surprisal_agreement
ORDER BY ALL
