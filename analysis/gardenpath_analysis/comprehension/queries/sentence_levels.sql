-- A row is an experimental sentence's level of one factor. Each factor's levels are in the study's order.
SELECT
    sentence_id,
    factor,
    level
FROM sentences
INNER JOIN sentence_factors USING (sentence_id)
INNER JOIN factor_levels USING (study, factor, level)
WHERE sentences.study = $study AND sentences.kind = 'experimental'
ORDER BY factor, factor_levels.level_order
