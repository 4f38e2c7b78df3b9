-- A row is how well a predictor's item effects agree with a variable of the items, such as people's norms.
--
-- variable: The variable's name, as in `pair_variables`.
-- n_pairs: The number of pairs of sentences that have both.
-- pearson_r: The correlation of the variable with the predictor's effect.
-- within_r: The mean of those correlations within each cell, such as a construction.
-- first_sentence_r: For a predictor of whole sentences, the correlation with its value in the pair's first
--   sentence alone. That is the like of a completion norm, for which people see no control.
WITH pair_values AS (
    SELECT
        effects.study,
        effects.predictor_id,
        norms.variable,
        effects.cell,
        effects.effect,
        norms.value AS norm,
        first_sentences.value AS first_sentence_value,
        corr(effects.effect, norms.value) OVER cells AS cell_r,
        count(*) OVER cells AS cell_size
    FROM predictor_effects AS effects
    INNER JOIN pair_variables AS norms USING (study, item, cell)
    INNER JOIN contrast_pairs AS pairs USING (study, item, cell)
    LEFT JOIN sentence_predictors AS first_sentences
        ON
            effects.predictor_id = first_sentences.predictor_id
            AND pairs.first_id = first_sentences.sentence_id
    WINDOW cells AS (PARTITION BY effects.study, effects.predictor_id, norms.variable, effects.cell)
)

SELECT
    pair_values.study,
    pair_values.predictor_id,
    predictors.label,
    pair_values.variable,
    count(*) AS n_pairs,
    nullif(corr(pair_values.effect, pair_values.norm), 'NaN') AS pearson_r,
    nullif(sum(pair_values.cell_r / pair_values.cell_size) / count(DISTINCT pair_values.cell), 'NaN')
        AS within_r,
    nullif(corr(pair_values.first_sentence_value, pair_values.norm), 'NaN') AS first_sentence_r
FROM pair_values
INNER JOIN predictors USING (predictor_id)
GROUP BY ALL
