-- A row is a garden-path sentence, with the featured model's commitment to its misparse, weakest first.
WITH examples AS (
    SELECT
        sentence_id,
        entry,
        revision,
        parser,
        prefix,
        any_value(completion) FILTER (reading = 'right') AS right_reading,
        any_value(completion) FILTER (reading = 'wrong') AS wrong_reading
    FROM example_completions
    WHERE example = 1
    GROUP BY ALL
),

featured_runs AS (
    SELECT
        featured_predictors.study,
        predictors.entry,
        predictors.revision,
        predictors.parser
    FROM featured_predictors
    INNER JOIN predictors USING (predictor_id, predictor)
    WHERE predictors.predictor = 'commitment'
)

SELECT
    sentences.item,
    sentences.condition,
    100 * commitments.misled_share AS percent_misled,
    100 * commitments.misled_share_low AS misled_low,
    100 * commitments.misled_share_high AS misled_high,
    commitments.commitment_bits AS bits,
    commitments.commitment_bits_low AS bits_low,
    commitments.commitment_bits_high AS bits_high,
    examples.prefix,
    examples.right_reading,
    examples.wrong_reading
FROM commitments
INNER JOIN sentences USING (sentence_id)
INNER JOIN featured_runs USING (study, entry, revision, parser)
LEFT JOIN examples USING (sentence_id, entry, revision, parser)
WHERE sentences.study = $study AND sentences.contrast_sign = 1
ORDER BY commitments.misled_share, sentences.sentence_id
