-- A row is a published figure or claim that this build cannot test, from a paper that has a computed figure.
SELECT
    replication.paper,
    replication.claim,
    replication.published,
    replication.reason
FROM replication
INNER JOIN published_figures USING (figure)
QUALIFY
    replication.verdict = 'not testable here'
    AND count(replication.ours) OVER (PARTITION BY replication.paper) > 0
ORDER BY published_figures.figure_order
