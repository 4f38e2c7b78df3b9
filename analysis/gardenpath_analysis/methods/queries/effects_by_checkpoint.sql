-- A row is a featured predictor's effect in one cell at one checkpoint, plus and minus one standard error.
SELECT
    predictor || ' (' || concat_ws(', ', entry, parser) || ')' AS run,
    cell,
    revision AS checkpoint,
    effect,
    effect - std_error AS ci_low,
    effect + std_error AS ci_high
FROM effects_by_revision
WHERE study = $study AND predictor IN (SELECT featured_predictors.predictor FROM featured_predictors)
ORDER BY run, cell, revision_order
