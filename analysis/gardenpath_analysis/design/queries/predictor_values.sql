-- A row is the value of a predictor's leading run at one segment of a sentence.
WITH leading_run AS (
    SELECT min_by(predictor_id, kind) AS predictor_id
    FROM leading_predictors
    WHERE study = $study AND predictor = $predictor
)

SELECT
    sentence_id AS _sentence,
    segment_predictors.position,
    segment_predictors.value
FROM segment_predictors
INNER JOIN sentences USING (sentence_id)
WHERE
    sentences.study = $study AND segment_predictors.unit = $unit  -- noqa: RF02
    AND segment_predictors.predictor_id = (SELECT leading_run.predictor_id FROM leading_run)
