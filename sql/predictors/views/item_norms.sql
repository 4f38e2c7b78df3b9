-- A row is a predictor's effect on one item, for a contrast of the study's design. It needs no human data.
--
-- contrast: The contrast's name, as in `design_contrasts`.
-- effect: The weighted sum of the item's sentences over the effect span, in the predictor's own unit.
-- ci_low: Lower end of a 95% interval for the error of sampling, where the predictor has one, as commitment
--   does. The margins of the item's sentences are combined as the root of their summed squares.
-- ci_high: Its upper end.
-- robust_z: Its distance from the items' median, in standard deviations as estimated from the median
--   absolute deviation. NULL if most items have the same effect.
-- is_outlier: Whether robust_z is beyond 3.5, or the item departs from an effect that most items share.
WITH weights AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY study, contrast) AS n_weights
    FROM design_contrasts
),

terms AS (
    SELECT
        sentences.study,
        span_predictors.predictor_id,
        weights.contrast,
        weights.n_weights,
        sentences.item,
        weights.weight * span_predictors.value AS term,
        weights.weight * (intervals.ci_low - intervals.value) AS low_offset,
        weights.weight * (intervals.ci_high - intervals.value) AS high_offset
    FROM span_predictors
    INNER JOIN sentences USING (sentence_id)
    INNER JOIN weights USING (study, condition, cell)
    LEFT JOIN sentence_predictors AS intervals USING (predictor_id, sentence_id)
    WHERE span_predictors.is_chosen
),

effects AS (
    SELECT
        study,
        predictor_id,
        contrast,
        item,
        round(sum(term), 9) AS effect,
        sqrt(sum(power(least(low_offset, high_offset), 2))) AS low_margin,
        sqrt(sum(power(greatest(low_offset, high_offset), 2))) AS high_margin
    FROM terms
    GROUP BY ALL
    HAVING count(*) = max(n_weights)
),

deviations AS (
    SELECT
        *,
        effect - median(effect) OVER items AS deviation,
        1.4826 * mad(effect) OVER items AS robust_sd
    FROM effects
    WINDOW items AS (PARTITION BY study, predictor_id, contrast)
)

SELECT
    deviations.study,
    deviations.predictor_id,
    predictors.predictor,
    predictors.label,
    deviations.contrast,
    deviations.item,
    deviations.effect,
    deviations.deviation / nullif(deviations.robust_sd, 0) AS robust_z,
    abs(deviations.deviation) > 3.5 * deviations.robust_sd AS is_outlier,
    deviations.effect - deviations.low_margin AS ci_low,
    deviations.effect + deviations.high_margin AS ci_high
FROM deviations
INNER JOIN predictors USING (predictor_id)
