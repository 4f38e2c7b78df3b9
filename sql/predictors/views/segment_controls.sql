-- A row is a word or a region, with what is known to affect reading time without any model.
--
-- kind: The sentence's kind: experimental, filler or practice.
-- in_effect_span: Whether it has a word of the span over which effects are summed.
-- word_count: Its number of words.
-- word_length: Its letters, summed over a region.
-- frequency: Its Zipf frequency, summed over a region.
-- is_last: 1 if it ends the sentence, where readers pause, otherwise 0.
-- word_length_lag1: The length of the one before. NULL at the start of a sentence.
-- word_length_lag2: The length of the one before that.
-- frequency_lag1: The frequency of the one before.
-- frequency_lag2: The frequency of the one before that.
WITH baselines AS (
    SELECT
        segment_predictors.sentence_id,
        segment_predictors.unit,
        segment_predictors.position,
        max(segment_predictors.value) FILTER (predictors.predictor = 'word_length') AS word_length,
        max(segment_predictors.value) FILTER (predictors.predictor = 'frequency') AS frequency
    FROM segment_predictors
    INNER JOIN predictors USING (predictor_id)
    WHERE predictors.kind = 'baseline'
    GROUP BY ALL
)

SELECT
    sentences.study,
    sentences.item,
    sentences.kind,
    segments.sentence_id,
    segments.unit,
    segments.position,
    segments.in_effect_span,
    segments.word_count,
    baselines.word_length,
    baselines.frequency,
    (lead(segments.position) OVER in_order IS NULL)::INTEGER AS is_last,
    lag(baselines.word_length, 1) OVER in_order AS word_length_lag1,
    lag(baselines.word_length, 2) OVER in_order AS word_length_lag2,
    lag(baselines.frequency, 1) OVER in_order AS frequency_lag1,
    lag(baselines.frequency, 2) OVER in_order AS frequency_lag2
FROM segments
INNER JOIN sentences USING (sentence_id)
LEFT JOIN baselines USING (sentence_id, unit, position)
WINDOW in_order AS (
    PARTITION BY sentences.study, segments.sentence_id, segments.unit ORDER BY segments.position
)
