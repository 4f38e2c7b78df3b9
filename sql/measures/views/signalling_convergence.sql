-- A row is a study's mean signalling fraction at one number of completions, beside its noise floor.
-- First words, whose fraction is 0 by definition, are left out.
--
-- completions: The number of completions used.
-- n_words: The number of words.
-- signalling_fraction: The mean estimate.
-- noise_floor: The mean distance between two independent samples of one prefix. NULL if too few were drawn.
-- mean_error: The mean absolute difference from the estimate with all the completions.
-- pearson_r: The correlation with that estimate, over words.
SELECT
    sentences.study,
    samples.entry,
    samples.model,
    samples.revision,
    samples.parser,
    samples.completions,
    count(*) AS n_words,
    avg(samples.signalling_fraction) AS signalling_fraction,
    avg(samples.noise_floor) AS noise_floor,
    avg(abs(samples.signalling_fraction - full_sample.signalling_fraction)) AS mean_error,
    nullif(corr(samples.signalling_fraction, full_sample.signalling_fraction), 'NaN'::DOUBLE) AS pearson_r
FROM signalling_samples AS samples
INNER JOIN signalling_fractions AS full_sample USING (entry, revision, parser, sentence_id, word_index)
INNER JOIN sentences USING (sentence_id)
WHERE samples.word_index > 1
GROUP BY ALL
