-- A row is a predictor's effect on a pair of sentences: first minus second level, over the effect span.
-- `predictor_effects_by_aggregate` repeats it for each way of joining the span's words.
SELECT * FROM predictor_effects_by_aggregate
WHERE is_chosen
