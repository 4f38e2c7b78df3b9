-- A row is a sentence pair with its human effect on one measure.
-- A study without human data has one row for each pair, with a NULL measure.
WITH spans AS (
    SELECT
        sentence_id AS first_id,
        count(*) AS word_count
    FROM words
    WHERE in_effect_span
    GROUP BY sentence_id
)

SELECT
    study,
    human_effects.measure,
    item,
    contrast_pairs.construction,
    cell,
    first_id,
    contrast_pairs.second_id,
    human_effects.effect_ms,
    coalesce(human_effects.by_item, FALSE) AS by_item,
    coalesce(human_effects.per_word, FALSE) AS per_word,
    if(human_effects.per_word, spans.word_count, 1) AS divisor,
    if(human_effects.measure = 'published' AND NOT human_effects.by_item, contrast_pairs.construction, cell)
        AS compared_cell
FROM contrast_pairs
INNER JOIN spans USING (first_id)
LEFT JOIN human_effects USING (study, item, cell)
WHERE human_effects.measure IS NOT NULL OR study NOT IN (SELECT effects.study FROM human_effects AS effects)
ORDER BY ALL
