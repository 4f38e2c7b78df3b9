-- A row is a run that the report shows for a study where it has room for only one of each predictor.
-- These are the `leading_predictors`, without baselines and by-products.
--
-- model_name: The model's id, without the name of whoever uploaded it.
-- heading: The label and the unit, for a chart.
SELECT
    study,
    predictor_id,
    predictor,
    run_name,
    nullif(parse_filename(model), '') AS model_name,
    label,
    value_unit,
    concat_ws(', in ', label, value_unit) AS heading
FROM leading_predictors
WHERE covers_items AND kind != 'baseline' AND NOT is_by_product
