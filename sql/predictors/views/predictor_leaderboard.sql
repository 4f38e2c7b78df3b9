-- A row is a predictor, or a trivial baseline, scored on a study's item effects. A fold is one item.
-- Each `_low` and `_high` column is an end of a 95% interval from redrawing items.
--
-- rank: The place by held_out_r. NULL for a norm that lacks some items, since it is scored on fewer effects.
-- measure: The measure of the study's own readings, or 'published' for effects that came with the study.
-- predictor_id: A row of `predictors`. NULL for a norm, and the baselines construction_only and added_words.
-- share_explained: Predicted over observed milliseconds, all constructions pooled, calibrated on other text.
WITH proportions AS (
    SELECT
        study,
        measure,
        predictor_id,
        sum(predicted_ms * n_items) / nullif(sum(observed_ms * n_items), 0) AS share_explained
    FROM predicted_effects
    WHERE method = 'calibrated'
    GROUP BY ALL
)

SELECT
    CASE
        WHEN scores.n_effects = max(scores.n_effects) OVER (PARTITION BY scores.study, scores.measure)
            THEN rank() OVER (
                PARTITION BY scores.study, scores.measure, scores.n_effects ORDER BY scores.held_out_r DESC
            )
    END AS rank,
    scores.*,
    proportions.share_explained
FROM item_effect_scores AS scores
LEFT JOIN proportions USING (study, measure, predictor_id)
ORDER BY scores.study, scores.measure, rank, scores.label
