-- A row is a numeric variable of items or sentences, such as a norm, for one pair of sentences.
--
-- variable: The variable's name.
-- is_difference: Whether the variable differs between the two sentences of any pair in the study.
-- value: If so, the first sentence's value minus the second's. Otherwise the value that the pair has.
WITH numeric_rows AS (
    SELECT * FROM variables
    WHERE varies_by IN ('item', 'sentence')
    QUALIFY bool_and(number IS NOT NULL) OVER (PARTITION BY study, variable)
),

sentence_values AS (
    SELECT
        pairs.study,
        numeric_rows.variable,
        pairs.item,
        pairs.cell,
        any_value(numeric_rows.number)
        FILTER (coalesce(numeric_rows.sentence_id, pairs.first_id) = pairs.first_id) AS first_number,
        any_value(numeric_rows.number) FILTER (numeric_rows.sentence_id = pairs.second_id) AS second_number
    FROM contrast_pairs AS pairs
    INNER JOIN numeric_rows USING (study, item)
    GROUP BY ALL
),

pair_values AS (
    SELECT
        study,
        variable,
        item,
        cell,
        coalesce(bool_or(first_number != second_number) OVER (PARTITION BY study, variable), FALSE)
            AS is_difference,
        CASE
            WHEN is_difference THEN first_number - second_number
            ELSE coalesce(first_number, second_number)
        END AS value
    FROM sentence_values
)

SELECT * FROM pair_values
WHERE value IS NOT NULL
