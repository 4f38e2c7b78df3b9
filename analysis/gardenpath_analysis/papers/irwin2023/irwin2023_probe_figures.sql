-- A row is our value for a probe figure of Irwin et al., from probes trained on ewt_propbank.
--
-- figure: A row of `published_figures`, without the prefix irwin_.
-- ours: The number computed in this build.
WITH checkpoints (name, repository) AS (
    VALUES
        ('bert_base', 'bert-base-uncased'),
        ('bert_large', 'bert-large-uncased'),
        ('roberta_base', 'roberta-base'),
        ('roberta_large', 'roberta-large')
),

-- An incorrectly loaded model gets the suffix _misloaded, so it matches only the figures with that suffix.
probes AS (
    SELECT
        probes.*,
        checkpoints.name || CASE WHEN probes.loading = 'correct' THEN '' ELSE '_misloaded' END AS name
    FROM probe_summaries AS probes
    INNER JOIN checkpoints ON split_part(probes.model, '/', -1) = checkpoints.repository
    WHERE probes.study = 'ewt_propbank' AND probes.word_set = 'all'
    QUALIFY
        rank() OVER (PARTITION BY checkpoints.name, probes.loading ORDER BY probes.entry, probes.revision) = 1
),

selected_probes AS (
    SELECT * FROM probes
    WHERE is_chosen_layer
),

entity_tests AS (
    SELECT
        fits.about ->> 'run' AS entry,
        fits.about ->> 'entity' AS entity,
        fits.about ->> 'role' AS role,
        terms.term,
        terms.estimate,
        terms.p_value
    FROM mixed_models AS fits
    INNER JOIN mixed_model_terms AS terms ON fits.fit_id = terms.fit_id
    WHERE fits.study = 'irwin2023' AND fits.analysis = 'entity_roles'
)

-- noqa: disable=AL03,LT09
SELECT
    unnest(['layer', 'accuracy', 'selectivity', 'released_selectivity'])
    || '_' || role || '_' || name AS figure,
    unnest([layer, accuracy, selectivity, selectivity_as_released]) AS ours
FROM selected_probes
UNION ALL
SELECT
    unnest(['mean_accuracy', 'mean_selectivity', 'range']) || '_' || role || '_' || name,
    unnest([avg(accuracy), avg(selectivity), max(accuracy) - min(accuracy)])
FROM probes
WHERE layer > 0
GROUP BY role, name
UNION ALL
SELECT 'bert_over_roberta_' || bert.role, bert.accuracy - roberta.accuracy
FROM selected_probes AS bert
INNER JOIN selected_probes AS roberta ON bert.role = roberta.role
WHERE bert.name = 'bert_base' AND roberta.name = 'roberta_base'
UNION ALL
SELECT concat_ws('_', means.entity, means.role, means.condition, selected_probes.name), means.probability
FROM entity_role_means AS means
INNER JOIN selected_probes
    ON
        means.entry = selected_probes.entry
        AND means.revision = selected_probes.revision
        AND means.role = selected_probes.role
        AND means.corpus = selected_probes.study
        AND means.word_set = selected_probes.word_set
WHERE means.study = 'irwin2023'
UNION ALL
SELECT 'no_ambiguity_effect_' || selected_probes.name, tests.p_value
FROM selected_probes
INNER JOIN entity_tests AS tests
    ON selected_probes.entry = tests.entry AND selected_probes.role = tests.role
WHERE tests.entity = 'first' AND selected_probes.role = 'goal' AND tests.term = 'ambiguity in garden_path'
UNION ALL
SELECT 'structure_effect_' || selected_probes.name, tests.estimate
FROM selected_probes
INNER JOIN entity_tests AS tests
    ON selected_probes.entry = tests.entry AND selected_probes.role = tests.role
WHERE tests.entity = 'second' AND selected_probes.role = 'agent' AND tests.term = 'structure'
