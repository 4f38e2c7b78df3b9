-- A row is a predictor's mean effect at one checkpoint of a model whose entry lists several.
--
-- revision_order: The checkpoint's position in the entry's list, from 1.
-- effect: The mean over items, in the predictor's own unit.
WITH revisions AS (
    SELECT
        stage,
        entry,
        revision,
        min(revision_order) AS revision_order
    FROM provenance
    GROUP BY stage, entry, revision
    QUALIFY count(*) OVER (PARTITION BY stage, entry) > 1
)

SELECT
    predictor_effects.study,
    predictors.predictor_id,
    predictors.predictor,
    predictors.entry,
    predictors.model,
    predictors.parser,
    predictors.revision,
    revisions.revision_order,
    predictor_effects.construction,
    predictor_effects.cell,
    count(*) AS n_items,
    avg(predictor_effects.effect) AS effect,
    stddev_samp(predictor_effects.effect) / sqrt(count(*)) AS std_error
FROM predictor_effects
INNER JOIN predictors USING (predictor_id)
INNER JOIN revisions USING (stage, entry, revision)
GROUP BY ALL
