-- A row is a probe at the selected layer, with its control and its baselines.
-- `model` includes the revision if the entry lists several.
SELECT
    study,
    entry || if(count(DISTINCT revision) OVER (PARTITION BY entry) > 1, ' @' || revision, '') AS model,
    word_set AS words,
    role,
    layer,
    accuracy,
    control_accuracy AS control,
    selectivity,
    selectivity_sd AS sd,
    word_type_accuracy AS word_type,
    position_accuracy AS position
FROM probe_summaries
WHERE loading = 'correct' AND is_main_corpus AND is_chosen_layer
ORDER BY ALL
