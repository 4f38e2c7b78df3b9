-- A row is an observation that a mixed model was fitted to, so that the model can be refitted elsewhere.
--
-- row_index: The observation's position in the fit's data, from 1.
-- cells: The value of each variable of the formula, as a JSON object.
WITH observations AS (
    SELECT
        fit_id,
        variable,
        unnest(range(1, coalesce(len(numbers), len(integers), len(texts)) + 1))::INTEGER AS row_index,
        unnest(coalesce(to_json(numbers), to_json(integers), to_json(texts))::JSON[]) AS cell
    FROM mixed_model_columns
)

SELECT
    fit_id,
    row_index,
    json_group_object(variable, cell) AS cells
FROM observations
GROUP BY fit_id, row_index
