-- A row is a published figure or claim beside ours, with a verdict by the rule in `published_figures`.
--
-- paper: The paper.
-- claim: What the paper says, in our words.
-- published: The published number. NULL for a claim without one.
-- ours: The number computed in this build. NULL if there is none.
-- verdict: 'reproduced', 'differs' or 'not testable here'.
-- reason: Why ours differs or is missing, and whether it rests on the authors' own model answers.
-- criterion: What ours must be to count as reproduced.
-- figure: A row of `published_figures`.
WITH evaluated_figures AS (
    SELECT
        figures.*,
        CASE figures.rule
            WHEN 'within' THEN round(abs(figures.ours - figures.published), 9) <= figures.tolerance
            WHEN 'same_sign' THEN sign(figures.ours) = sign(figures.published)
            WHEN 'below' THEN figures.ours < figures.bound
            WHEN 'above' THEN figures.ours > figures.bound
        END AS is_reproduced,
        CASE figures.rule
            WHEN 'within' THEN 'within ' || figures.tolerance
            WHEN 'same_sign' THEN 'of the same sign'
            ELSE figures.rule || ' ' || figures.bound
        END AS criterion
    FROM published_figures AS figures
)

SELECT
    paper,
    claim,
    published,
    ours,
    CASE
        WHEN is_reproduced THEN 'reproduced'
        WHEN NOT is_reproduced THEN 'differs'
        ELSE 'not testable here'
    END AS verdict,
    CASE
        WHEN is_reproduced THEN concat_ws(' ', 'Ours is ' || criterion || '.', basis)
        WHEN NOT is_reproduced THEN concat_ws(' ', coalesce(if_differs, 'The cause is not known.'), basis)
        ELSE coalesce(
            not_testable,
            'Not run under the current params.yaml and data.'
            || coalesce(' It needs ' || rtrim(needs, '.') || '.', '')
        )
    END AS reason,
    criterion,
    figure
FROM evaluated_figures
ORDER BY figure_order
