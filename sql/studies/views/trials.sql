-- A row is one participant's reading of one word or region, after exclusions, with the factors, kept
-- variables and predictors as columns. A region's predictors join its words' values under
-- `analysis.region_aggregate`.
--
-- trial: The sentence's place in the order in which the participant met them. NULL if that is unknown.
-- rt_ms: The reading time. NULL for a binary measure, such as regressions.
-- residual_rt_ms: The reading time minus what its length predicts for this participant.
-- value: The reading time, or 0 or 1 for a binary measure.
-- *: A factor's level, or a kept variable's or a predictor's value.
CREATE OR REPLACE VIEW trials AS
SELECT
    kept_readings.study,
    kept_readings.measure,
    kept_readings.participant,
    sentences.item,
    sentences.condition,
    sentences.construction,
    sentences.kind,
    kept_readings.sentence_id,
    trial_features.trial,
    kept_readings.unit,
    kept_readings.position,
    segments.roi,
    segments.in_effect_span,
    CASE WHEN NOT reading_measures.is_binary THEN kept_readings.value END AS rt_ms,
    rt_ms - length_corrections.intercept_ms - length_corrections.ms_per_letter * segment_controls.word_length
        AS residual_rt_ms,
    kept_readings.value,
    segment_features.* EXCLUDE (sentence_id, unit, position),  -- noqa: RF02
    trial_features.* EXCLUDE (study, participant, sentence_id, trial)  -- noqa: RF02
FROM kept_readings
INNER JOIN reading_measures USING (study, measure, unit)
INNER JOIN sentences USING (study, sentence_id)
INNER JOIN segments USING (sentence_id, unit, position)
INNER JOIN segment_features USING (sentence_id, unit, position)
INNER JOIN segment_controls USING (study, sentence_id, unit, position)
INNER JOIN trial_features USING (study, participant, sentence_id)
INNER JOIN length_corrections USING (study, measure, participant);
