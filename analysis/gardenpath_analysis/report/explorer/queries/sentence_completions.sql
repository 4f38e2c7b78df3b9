-- A row is the featured model's commitment on a sentence, with example completions. `decided` counts the
-- completions with a right or wrong reading. `misled` and `bits` are [estimate, lower bound, upper bound].
WITH examples AS (
    SELECT
        sentence_id,
        entry,
        revision,
        parser,
        prefix,
        list({ 'reading': reading, 'text': completion } ORDER BY reading, example) AS examples
    FROM example_completions
    WHERE reading <> 'undecided'
    GROUP BY ALL
)

SELECT
    sentences.sentence_id,
    commitments.model,
    examples.prefix,
    examples.examples,
    commitments.n_right + commitments.n_wrong AS decided,
    [
        commitments.misled_share, commitments.misled_share_low, commitments.misled_share_high
    ]::DECIMAL(5, 4)[]::DOUBLE[] AS misled,
    [
        commitments.commitment_bits, commitments.commitment_bits_low, commitments.commitment_bits_high
    ]::DECIMAL(6, 2)[]::DOUBLE[] AS bits
FROM sentences
INNER JOIN featured_predictors USING (study)
INNER JOIN predictors USING (predictor_id)
INNER JOIN commitments USING (sentence_id, entry, revision, parser)
INNER JOIN examples USING (sentence_id, entry, revision, parser)
WHERE sentences.kind = 'experimental' AND predictors.predictor = 'commitment'
ORDER BY sentences.sentence_id
