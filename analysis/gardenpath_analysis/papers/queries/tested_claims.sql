-- A row is a published figure or claim that has the requested verdict: 'reproduced' or 'differs'.
WITH claims AS (
    SELECT * FROM replication
    WHERE verdict = $verdict
)

SELECT
    claims.paper,
    claims.claim,
    claims.published,
    claims.ours,
    claims.criterion,
    claims.reason
FROM claims
INNER JOIN published_figures USING (figure)
ORDER BY published_figures.figure_order
