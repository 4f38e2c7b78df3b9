-- A row is how far a contrast's conditions differ in word count, length or frequency over the effect span.
--
-- contrast: The contrast's name, as in `design_contrasts`.
-- predictor: word_count, word_length (letters) or frequency (Zipf), summed over the span.
-- difference: The contrast's estimate. It is 0 where the conditions have the same words.
-- is_balanced: Whether the interval holds 0.
SELECT
    contrasts.study,
    contrasts.contrast,
    contrasts.predictor,
    contrasts.n_items,
    contrasts.estimate AS difference,
    contrasts.ci_low,
    contrasts.ci_high,
    contrasts.p_value,
    0 BETWEEN contrasts.ci_low AND contrasts.ci_high AS is_balanced
FROM predictor_contrasts AS contrasts
INNER JOIN predictors USING (predictor_id)
WHERE predictors.kind = 'baseline' AND contrasts.roi IS NULL
