-- A row is a model's answer to a question. It was computed here if the model was run, and otherwise released
-- by a study's authors. `qa_results_by_source` also has the released answers of the models that were run.
SELECT * FROM qa_results_by_source
WHERE NOT superseded
