-- A row is the accuracy of a role probe, plus and minus one standard deviation, or of its control probe.
-- `model` includes the revision if the entry lists several.
WITH probes AS (
    SELECT
        *,
        entry || if(count(DISTINCT revision) OVER (PARTITION BY entry) > 1, ' @' || revision, '') AS run
    FROM probe_selectivity
)

SELECT
    run AS model,
    role,
    'role probe' AS probe,
    layer,
    accuracy,
    accuracy - accuracy_sd AS ci_low,
    accuracy + accuracy_sd AS ci_high
FROM probes
UNION ALL
SELECT
    run AS model,
    role,
    'control probe' AS probe,
    layer,
    control_accuracy AS accuracy,
    NULL AS ci_low,
    NULL AS ci_high
FROM probes
ORDER BY model ASC, role ASC, probe DESC, layer ASC
