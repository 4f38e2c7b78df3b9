-- A row is the mean probability of a role for the first or second entity in one condition.
--
-- corpus: The role corpus that the probe was trained on.
-- entity: first or second.
-- probability: The mean over items of `entity_role_probabilities`.
SELECT
    * EXCLUDE (item, sentence_id, probability),
    count(*) AS n_items,
    avg(probability) AS probability,
    stddev_samp(probability) / sqrt(count(*)) AS std_error
FROM entity_role_probabilities
GROUP BY ALL
