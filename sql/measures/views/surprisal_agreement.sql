-- A row compares our uncorrected GPT-2 surprisal with the values that a study's authors published for it.
--
-- space_before_first_word: The entry's setting. SAP's values have that space, so only such a run can match.
-- n_words: The number of words that both cover.
-- mean_difference_bits: The mean absolute difference.
-- max_difference_bits: The largest absolute difference.
WITH settings AS (
    SELECT DISTINCT
        entry,
        (settings ->> 'space_before_first_word')::BOOLEAN AS space_before_first_word
    FROM provenance
    WHERE stage = 'surprisal'
)

SELECT
    sentences.study,
    word_surprisals.entry,
    word_surprisals.model,
    word_surprisals.revision,
    settings.space_before_first_word,
    count(*) AS n_words,
    avg(abs(word_surprisals.uncorrected_surprisal_bits - user_predictors.value)) AS mean_difference_bits,
    max(abs(word_surprisals.uncorrected_surprisal_bits - user_predictors.value)) AS max_difference_bits
FROM word_surprisals
INNER JOIN user_predictors USING (sentence_id, word_index)
INNER JOIN sentences USING (sentence_id)
LEFT JOIN settings USING (entry)
WHERE
    user_predictors.predictor = 'published_gpt2_surprisal'
    AND word_surprisals.model IN ('gpt2', 'openai-community/gpt2')
    AND word_surprisals.uncorrected_surprisal_bits IS NOT NULL
GROUP BY ALL
