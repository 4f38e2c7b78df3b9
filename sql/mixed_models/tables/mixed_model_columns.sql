-- A row is a variable of a mixed model, with its values in the order of the observations.
-- `mixed_model_rows` has the same values with one row per observation.
--
-- position: The variable's position among the model's variables, from 1.
-- variable: Its name in the formula.
-- numbers: Its values if they are real numbers, otherwise NULL.
-- integers: Its values if they are integers, otherwise NULL.
-- texts: Its values if they are text, otherwise NULL.
CREATE TABLE mixed_model_columns (
    fit_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    variable VARCHAR NOT NULL,
    numbers DOUBLE[],
    integers BIGINT[],
    texts VARCHAR[]
);
