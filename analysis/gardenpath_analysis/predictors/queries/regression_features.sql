-- A row is a predictor's value on one word or region of a study, with its two lags and the controls.
WITH predictor_values AS (
    SELECT
        predictor_id,
        sentence_id,
        segment_predictors.position,
        segment_predictors.value
    FROM segment_predictors
    INNER JOIN predictors USING (predictor_id)
    INNER JOIN sentences USING (sentence_id)
    WHERE predictors.kind != 'baseline' AND sentences.study = $study AND segment_predictors.unit = $unit
)

SELECT
    predictor_values.predictor_id,
    segment_controls.*,
    predictor_values.value AS predictor,
    max(predictor_values.value) OVER (in_order RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING) AS predictor_lag1,
    max(predictor_values.value) OVER (in_order RANGE BETWEEN 2 PRECEDING AND 2 PRECEDING) AS predictor_lag2
FROM predictor_values
INNER JOIN segment_controls USING (sentence_id, position)
WHERE segment_controls.study = $study AND segment_controls.unit = $unit
WINDOW in_order AS (PARTITION BY predictor_values.predictor_id, sentence_id ORDER BY position)
ORDER BY predictor_values.predictor_id, sentence_id, position
