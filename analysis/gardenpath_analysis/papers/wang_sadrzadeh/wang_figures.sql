-- A row is our value for a figure or claim of Wang and Sadrzadeh, for the `replication` view.
--
-- figure: The figure's id in wang_sadrzadeh.yaml.
-- ours: The value computed here.
WITH short_names AS (
    SELECT
        unnest(['distilbert-base-cased', 'bert-base-cased', 'bert-large-cased']) AS model_name,
        unnest(['distilbert', 'base', 'large']) AS short_name
),

grid AS (
    SELECT
        max(signalling_runs.predictor_id) AS predictor_id,
        short_names.short_name || replace(signalling_runs.parser, 'en_core_web', '') AS run
    FROM signalling_runs
    INNER JOIN short_names ON split_part(signalling_runs.model, '/', -1) = short_names.model_name
    WHERE signalling_runs.in_grid
    GROUP BY run
),

-- The paper quotes its surprisal figures from another study. GPT-2 substitutes for that study's model.
runs AS (
    SELECT * FROM grid
    UNION ALL
    SELECT
        min(predictor_id) AS predictor_id,
        'surprisal' AS run
    FROM predictors
    WHERE predictor = 'surprisal' AND split_part(model, '/', -1) = 'gpt2'
),

correlations AS (
    SELECT
        runs.run,
        all_correlations.*
    FROM reading_time_correlations AS all_correlations
    INNER JOIN runs USING (predictor_id)
    QUALIFY row_number() OVER (
        PARTITION BY all_correlations.study, runs.run
        ORDER BY all_correlations.measure != 'self_paced', all_correlations.measure
    ) = 1
),

effects AS (
    SELECT
        runs.run,
        all_effects.*,
        lower(replace(all_effects.construction, '/', '')) AS short_construction
    FROM predicted_effects AS all_effects
    INNER JOIN runs USING (predictor_id)
    WHERE all_effects.study = 'sturt1999'
    QUALIFY row_number() OVER (
        PARTITION BY runs.run, all_effects.method, all_effects.construction
        ORDER BY all_effects.measure != 'published', all_effects.measure != 'self_paced', all_effects.measure
    ) = 1
),

calibrated AS (
    SELECT
        run,
        avg(abs(observed_ms - predicted_ms)) AS error_ms,
        max(share_explained) AS max_proportion_explained
    FROM effects
    WHERE method = 'calibrated'
    GROUP BY run
),

tests AS (
    SELECT
        runs.run,
        contrasts.*,
        wang_grid_tests.holm_p_value AS grid_p_value
    FROM construction_contrasts AS contrasts
    INNER JOIN runs USING (predictor_id)
    LEFT JOIN wang_grid_tests USING (study, predictor_id)
    WHERE
        contrasts.study = 'sturt1999'
        AND contrasts.construction = 'NP/Z'
        AND contrasts.other_construction = 'NP/S'
),

figures AS (
    SELECT
        'r_' || study || '_' || run AS figure,
        pearson_r AS ours
    FROM correlations
    UNION ALL
    SELECT
        'r_over_word_count' AS figure,
        max(pearson_r - baseline_r) AS ours
    FROM correlations
    WHERE study = 'fang2021' AND run != 'surprisal'
    UNION ALL
    SELECT
        concat_ws('_', 'ms', study, method, run, short_construction) AS figure,
        predicted_ms AS ours
    FROM effects
    UNION ALL
    SELECT
        'error_under_surprisal' AS figure,
        max(error_ms) FILTER (run = 'surprisal') - max(error_ms) FILTER (run = 'base_trf') AS ours
    FROM calibrated
    UNION ALL
    SELECT
        'underestimates' AS figure,
        max_proportion_explained AS ours
    FROM calibrated
    WHERE run = 'base_trf'
    UNION ALL
    SELECT
        'p_' || run AS figure,
        two_sample_p_value AS ours
    FROM tests
    UNION ALL
    SELECT
        unnest(['npz_larger', 'p_corrected']) AS figure,
        unnest([
            min(effect - other_effect),
            min(CASE WHEN effect > other_effect THEN grid_p_value ELSE 1 END)
        ]) AS ours
    FROM tests
    WHERE run != 'surprisal'
    -- These two are claims about the complete grid of three models by three parsers.
    HAVING count(*) = 9
    UNION ALL
    SELECT
        'p_other_choices' AS figure,
        max(two_sample_p_value) AS ours
    FROM signalling_sensitivity
    WHERE study = 'sturt1999' AND is_chosen AND NOT in_grid
)

SELECT
    'wang_' || figure AS figure,
    ours
FROM figures
WHERE ours IS NOT NULL
