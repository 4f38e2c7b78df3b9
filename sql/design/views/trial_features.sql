-- A row is a trial, with its place in the participant's session and a column for each kept variable.
--
-- *: A kept variable's value: a number if all its values are numbers, and otherwise text.
CREATE OR REPLACE TABLE trial_features AS
WITH typed_values AS (
    SELECT
        *,
        bool_and(number IS NOT NULL) OVER (PARTITION BY lower(variable)) AS is_numeric
    FROM trial_variables
),

numeric_values AS (
    SELECT * FROM typed_values
    WHERE is_numeric
),

text_values AS (
    SELECT * FROM typed_values
    WHERE NOT is_numeric
),

numeric_columns AS (
    PIVOT numeric_values ON variable USING first(number)
    GROUP BY study, participant, sentence_id
),

text_columns AS (
    PIVOT text_values ON variable USING first(value)
    GROUP BY study, participant, sentence_id
)

SELECT *  -- noqa: RF02
FROM trial_order
LEFT JOIN numeric_columns USING (study, participant, sentence_id)
LEFT JOIN text_columns USING (study, participant, sentence_id);
