-- A row is a study's contrast, and which of its two levels is the garden path, where that is known.
-- The plan's `garden_path` says so, or the levels' names do. Findings interpret an effect only then.
--
-- factor: The study's contrast factor.
-- first_level: Its first level.
-- second_level: The level that is subtracted from it.
-- garden_path_sign: 1 if the first level is the garden path, -1 if the second is, otherwise NULL.
WITH levels AS (
    SELECT
        studies.study,
        factor_levels.factor,
        factor_levels.level,
        factor_levels.level_order,
        studies.analysis ->> 'garden_path' AS declared_level,
        regexp_replace(lower(factor_levels.level), '[ _-]', '', 'g') AS normalized_level,
        regexp_full_match(lower(factor_levels.factor), '(is_?)?(ambig(uous|uity)?|garden_?path|gp)')
            AS is_ambiguity_factor
    FROM studies
    INNER JOIN factor_levels
        ON studies.study = factor_levels.study AND studies.contrast = factor_levels.factor
    WHERE factor_levels.level_order <= 2
),

scored_levels AS (
    SELECT
        *,
        CASE
            WHEN declared_level IS NOT NULL THEN (level = declared_level)::INTEGER
            WHEN normalized_level IN ('ambiguous', 'ambig', 'amb', 'gardenpath', 'gp') THEN 1
            WHEN normalized_level IN ('unambiguous', 'unambig', 'unamb', 'nongardenpath', 'nongp') THEN -1
            WHEN is_ambiguity_factor AND normalized_level IN ('yes', 'true', '1', 'a') THEN 1
            ELSE 0
        END AS garden_path_score
    FROM levels
)

SELECT
    study,
    factor,
    arg_min(level, level_order) AS first_level,
    arg_max(level, level_order) AS second_level,
    nullif(sign(arg_min(garden_path_score, level_order) - arg_max(garden_path_score, level_order)), 0)
        AS garden_path_sign
FROM scored_levels
GROUP BY study, factor
