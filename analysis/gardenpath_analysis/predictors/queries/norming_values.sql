-- A row is a predictor's value on an experimental sentence, at one roi or over the effect span (NULL roi).
-- Studies with SyntaxGym suites are excluded, since they define their predictions as formulas.
WITH roi_values AS (
    SELECT
        predictor_id,
        sentence_id,
        NULL AS roi,
        value
    FROM span_predictors
    WHERE is_chosen
    UNION ALL
    SELECT
        segment_predictors.predictor_id,
        sentence_id,
        segments.roi,
        segment_predictors.value
    FROM segment_predictors
    INNER JOIN segments USING (sentence_id, unit, position)
    INNER JOIN sentences USING (sentence_id)
    WHERE unit = if(sentences.critical_word IS NULL, 'region', 'word') AND segments.roi BETWEEN -2 AND 2
)

SELECT
    sentences.study,
    roi_values.predictor_id,
    roi_values.roi,
    sentences.condition,
    sentences.cell,
    sentences.item,
    roi_values.value
FROM roi_values
INNER JOIN sentences USING (sentence_id)
WHERE sentences.kind = 'experimental' AND sentences.study NOT IN (SELECT predictions.study FROM predictions)
ORDER BY ALL
