-- A row is the probability that a probe gives a role for an entity of a sentence, averaged over seeds.
-- The probe is that of the chosen layer, trained on the entry's main corpus.
--
-- corpus: The role corpus that the probe was trained on.
-- entity: first or second.
-- probability: The probability that the entity has the role.
SELECT
    sentences.study,
    probes.entry,
    probes.model,
    probes.revision,
    probes.loading,
    probes.study AS corpus,
    probes.word_set,
    probes.layer,
    sentences.item,
    sentences.construction,
    sentences.condition,
    entities.sentence_id,
    entities.entity,
    probes.role,
    avg(1 / (1 + exp(-list_dot_product(probes.weights, activations.vector) - probes.intercept)))
        AS probability
FROM probe_fits AS probes
INNER JOIN activations
    ON
        probes.entry = activations.entry
        AND probes.revision = activations.revision
        AND probes.layer = activations.layer
INNER JOIN entities
    ON activations.sentence_id = entities.sentence_id AND activations.word_index = entities.word_index
INNER JOIN sentences ON entities.sentence_id = sentences.sentence_id
WHERE
    probes.is_chosen_layer
    AND sentences.kind = 'experimental'
    AND EXISTS (
        SELECT 1 FROM probe_summaries AS summaries
        WHERE summaries.is_main_corpus AND summaries.entry = probes.entry AND summaries.study = probes.study
    )
GROUP BY ALL
