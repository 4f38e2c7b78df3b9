-- A row is the mean accuracy or rating of one group of participants in one condition.
SELECT
    measure,
    concat_ws(', ', condition, nullif(cell, 'all')) AS condition,
    coalesce(participants, 'everyone') AS participants,
    estimate,
    ci_low,
    ci_high
FROM design_means
WHERE study = $study AND place = 'sentence'
ORDER BY ALL
