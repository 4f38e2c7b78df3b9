-- A row is a predictor's value over a sentence's effect span, joined in one of three ways.
-- The span is the critical region, or the critical word and the next two. The predictor covers all of it.
--
-- is_chosen: Whether the analyses use this aggregate: `analysis.region_aggregate` for a region,
--   and the sum for three words, for a baseline, or for a predictor of whole sentences.
-- span_words: The number of words in the span.
-- value: The aggregate, in the predictor's own unit.
WITH span AS (
    SELECT
        sentence_id,
        word_index,
        count(*) OVER (PARTITION BY sentence_id) AS span_words
    FROM words
    WHERE in_effect_span
),

span_aggregates AS (
    SELECT
        word_predictors.predictor_id,
        span.sentence_id,
        span.span_words,
        unnest(['sum', 'mean', 'max']) AS region_aggregate,
        unnest([sum(word_predictors.value), avg(word_predictors.value), max(word_predictors.value)]) AS value
    FROM span
    INNER JOIN word_predictors USING (sentence_id, word_index)
    GROUP BY word_predictors.predictor_id, span.sentence_id, span.span_words
    HAVING count(*) = span.span_words
)

SELECT
    span_aggregates.predictor_id,
    span_aggregates.sentence_id,
    span_aggregates.region_aggregate,
    span_aggregates.region_aggregate = CASE
        WHEN predictors.kind = 'baseline' OR sentences.critical_word IS NOT NULL THEN 'sum'
        WHEN sentence_predictors.value IS NOT NULL THEN 'sum'
        ELSE reading_settings.region_aggregate
    END AS is_chosen,
    span_aggregates.span_words,
    span_aggregates.value
FROM span_aggregates
INNER JOIN sentences USING (sentence_id)
INNER JOIN predictors USING (predictor_id)
LEFT JOIN sentence_predictors USING (predictor_id, sentence_id)
CROSS JOIN reading_settings
WHERE sentences.kind = 'experimental'
