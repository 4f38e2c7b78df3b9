-- A row is the human effect on one sentence pair, for a measure that has effects by item.
SELECT
    study,
    human_effects.measure,
    item,
    cell,
    human_effects.effect_ms,
    contrast_pairs.added_words
FROM human_effects
INNER JOIN contrast_pairs USING (study, item, cell)
WHERE human_effects.by_item
ORDER BY ALL
