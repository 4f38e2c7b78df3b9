-- A row is a source of parses in a study: a featured predictor that has a parser, with its sample count.
SELECT
    featured_predictors.study,
    predictors.label,
    predictors.model,
    predictors.parser,
    max(
        coalesce(
            provenance.settings -> 'parser_completions' ->> predictors.parser,
            provenance.settings ->> 'completions'
        )::INTEGER
    ) AS samples
FROM featured_predictors
INNER JOIN predictors USING (predictor_id)
INNER JOIN provenance USING (stage, entry, revision)
WHERE predictors.parser IS NOT NULL
GROUP BY ALL
ORDER BY ALL
