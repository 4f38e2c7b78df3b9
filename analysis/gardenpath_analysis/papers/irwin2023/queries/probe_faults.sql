-- A row is a probe's selectivity with neither, one or both of the faults in the released code.
WITH probes AS (
    SELECT * FROM probe_summaries
    WHERE is_main_corpus AND word_set = 'all' AND is_chosen_layer
),

variants AS (
    SELECT
        role,
        model,
        entry,
        if(loading = 'correct', 'correct', 'loading fault') AS code,
        selectivity
    FROM probes
    UNION ALL
    SELECT
        role,
        model,
        entry,
        if(loading = 'correct', 'scoring fault', 'both faults') AS code,
        selectivity_as_released AS selectivity
    FROM probes
)

SELECT * FROM variants
ORDER BY list_position(['correct', 'scoring fault', 'loading fault'], code), role, model, entry
