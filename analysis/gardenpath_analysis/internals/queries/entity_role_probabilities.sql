-- A row is the probability of a role for an entity of a sentence, as the input of a mixed model.
-- `run` includes the revision if the entry lists several.
SELECT
    study,
    entry || if(count(DISTINCT revision) OVER (PARTITION BY entry) > 1, ' @' || revision, '') AS run,
    construction,
    entity,
    role,
    item,
    sentence_id,
    probability AS role_probability
FROM entity_role_probabilities
WHERE loading = 'correct' AND word_set = 'all'
ORDER BY ALL
