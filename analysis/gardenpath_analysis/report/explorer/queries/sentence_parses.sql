-- A row is one of the $max_parses most probable parses of a sentence's first `n` words, from one source.
-- `p` is its probability, and `rest` is a sampled completion that has this parse.
WITH ranked_parses AS (
    SELECT
        parses.*,
        predictors.label,
        row_number() OVER (
            PARTITION BY parses.sentence_id, predictors.label, parses.prefix_length
            ORDER BY parses.probability DESC, parses.heads ASC, parses.labels ASC, parses.completion ASC
        ) AS probability_rank
    FROM sentences
    INNER JOIN featured_predictors USING (study)
    INNER JOIN predictors USING (predictor_id)
    INNER JOIN parse_distributions AS parses USING (sentence_id, stage, entry, revision, parser)
    WHERE sentences.kind = 'experimental'
)

SELECT
    sentence_id,
    label AS source,
    prefix_length AS n,
    heads,
    array_to_string(labels, ' ') AS labels,
    round(probability, 3) AS p,
    completion AS rest
FROM ranked_parses
WHERE probability_rank <= $max_parses
ORDER BY sentence_id, label, prefix_length, probability_rank
