-- A row is our value for a question-answering figure of Irwin et al.
-- As in the paper, models are scored strictly and people leniently. Tests between them are lenient.
--
-- figure: A row of `published_figures`, without the prefix irwin_.
-- ours: The number computed in this build.
-- uses_authors_answers: Whether it rests on model answers that were imported.
WITH responders AS MATERIALIZED (
    SELECT
        *,
        CASE WHEN name = 'people' THEN 'lenient' ELSE 'strict' END AS scoring,
        source = 'authors' AS is_imported
    FROM irwin2023_responders
),

cells AS (
    SELECT
        responders.name,
        responders.is_imported,
        cells.question_type,
        cells.condition,
        cells.accuracy
    FROM irwin2023_table1 AS cells
    INNER JOIN responders ON cells.responder = responders.responder AND cells.scoring = responders.scoring
    WHERE cells.codes = 'corrected'
),

deltas AS (
    SELECT
        deltas.*,
        responders.name,
        responders.is_imported,
        deltas.scoring = responders.scoring AS has_paper_scoring
    FROM qa_accuracy_comparisons AS deltas
    INNER JOIN responders ON deltas.responder = responders.responder
    WHERE deltas.study = 'irwin2023'
),

effects AS (
    SELECT * FROM deltas
    WHERE has_paper_scoring AND factor <> 'responder' AND within_factor = 'all'
),

errors AS (
    SELECT
        responders.name,
        responders.is_imported,
        sum(
            CASE WHEN errors.error_type IN ('echo', 'non_constituent') THEN errors.share_of_errors ELSE 0 END
        ) AS copying_error_proportion
    FROM responders
    INNER JOIN qa_error_types AS errors ON responders.responder = errors.responder
    WHERE errors.study = 'irwin2023'
    GROUP BY ALL
),

model_human_tests AS (
    SELECT
        responders.is_imported,
        terms.p_value
    FROM responders
    INNER JOIN mixed_models AS fits ON responders.responder = (fits.about ->> 'responder')
    INNER JOIN mixed_model_terms AS terms ON fits.fit_id = terms.fit_id
    WHERE fits.study = 'irwin2023' AND fits.analysis = 'model_against_people' AND terms.p_value IS NOT NULL
)

-- noqa: disable=AL03,LT09
SELECT 'mean_' || name AS figure, avg(accuracy) AS ours, is_imported AS uses_authors_answers FROM cells
GROUP BY ALL
UNION ALL
SELECT 'people_' || question_type, avg(accuracy), FALSE FROM cells
WHERE name = 'people'
GROUP BY ALL
UNION ALL
SELECT 'hardest_cell_' || name, accuracy, is_imported FROM cells
WHERE question_type = 'matrix_action' AND condition = 'GP-A'
UNION ALL
SELECT concat_ws('_', 'released', cells.question_type, cells.condition, responders.name), cells.accuracy, TRUE
FROM irwin2023_table1 AS cells
INNER JOIN responders ON cells.model = responders.model
WHERE cells.codes = 'released' AND cells.scoring = 'recorded'
UNION ALL
-- The paper gives each effect as a gain, which is the second level minus the first.
SELECT factor || '_' || name, -delta, is_imported FROM effects
WHERE question_type = 'all'
UNION ALL
SELECT factor || '_models', -avg(delta), bool_or(is_imported) FROM effects
WHERE question_type = 'all' AND name <> 'people'
GROUP BY factor
UNION ALL
SELECT 'structure_' || question_type || '_people', -delta, FALSE FROM effects
WHERE factor = 'structure' AND name = 'people'
UNION ALL
SELECT 'weakest_drop_' || question_type, -max(ci_high), bool_or(is_imported) FROM deltas
WHERE has_paper_scoring AND factor = 'structure' AND within_level = 'ambiguous' AND name <> 'people'
GROUP BY question_type
UNION ALL
SELECT 'people_drop_' || question_type, -ci_high, FALSE FROM deltas
WHERE has_paper_scoring AND factor = 'structure' AND within_level = 'ambiguous' AND name = 'people'
UNION ALL
SELECT
    unnest(['gain_' || comparison, 'below_squad_' || comparison]),
    unnest([delta, ci_high]),
    uses_authors_answers
FROM irwin2023_model_gains
UNION ALL
SELECT 'best_lead_over_people', max(ci_low), bool_or(is_imported) FROM deltas
WHERE baseline = 'people' AND scoring = 'lenient' AND question_type = 'all' AND within_factor = 'all'
UNION ALL
SELECT
    'same_effects_as_people',
    CASE WHEN count(*) > 0 THEN least(1, min(p_value) * count(*)) END,
    bool_or(is_imported)
FROM model_human_tests
UNION ALL
SELECT
    'copying_errors_' || CASE WHEN name = 'people' THEN 'people' ELSE 'models' END,
    avg(copying_error_proportion),
    bool_or(is_imported)
FROM errors
GROUP BY ALL
