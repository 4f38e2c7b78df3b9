-- A row is the selectivity of one probe on its entry's main corpus, as the input of a mixed model.
-- `run` includes the revision if the entry lists several. `depth` is the layer, scaled from -0.5 to 0.5.
SELECT
    study,
    entry || if(count(DISTINCT revision) OVER (PARTITION BY entry) > 1, ' @' || revision, '') AS run,
    word_set,
    seed,
    layer,
    role,
    accuracy - control_accuracy AS selectivity,
    if(role = 'goal', 0.5, -0.5) AS goal,
    layer / max(layer) OVER (PARTITION BY entry) - 0.5 AS depth,
    depth * depth AS depth_squared
FROM probe_fits
WHERE
    loading = 'correct'
    AND (entry, study) IN (SELECT (probes.entry, probes.study) FROM probe_selectivity AS probes)
ORDER BY ALL
