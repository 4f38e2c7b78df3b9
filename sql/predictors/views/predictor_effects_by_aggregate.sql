-- A row is a predictor's effect on a pair of sentences, with the span's words joined in one of three ways.
--
-- is_chosen: Whether this is the aggregate that the analyses use.
-- effect: The difference, in the predictor's own unit.
WITH pair_sentences AS (
    SELECT
        study,
        item,
        construction,
        cell,
        unnest([first_id, second_id]) AS sentence_id,
        unnest([1, -1]) AS contrast_sign
    FROM contrast_pairs
)

SELECT
    pair_sentences.study,
    span_predictors.predictor_id,
    pair_sentences.item,
    pair_sentences.construction,
    pair_sentences.cell,
    span_predictors.region_aggregate,
    span_predictors.is_chosen,
    sum(pair_sentences.contrast_sign * span_predictors.value) AS effect
FROM pair_sentences
INNER JOIN span_predictors USING (sentence_id)
GROUP BY ALL
HAVING count(*) = 2
