-- A row is the mean probability of a role for an entity in one condition, plus and minus one standard error.
-- `model` includes the revision if the entry lists several.
SELECT
    entity || ' entity as ' || role AS panel,
    condition,
    entry || if(count(DISTINCT revision) OVER (PARTITION BY entry) > 1, ' @' || revision, '') AS model,
    probability,
    probability - std_error AS ci_low,
    probability + std_error AS ci_high
FROM entity_role_means
WHERE study = $study AND loading = 'correct' AND word_set = 'all'
ORDER BY ALL
