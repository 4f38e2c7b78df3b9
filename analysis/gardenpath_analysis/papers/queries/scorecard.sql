-- A row is a paper that has a computed figure, with the number of its figures by verdict.
SELECT
    replication.paper,
    count(*) FILTER (replication.verdict = 'reproduced') AS reproduced,
    count(*) FILTER (replication.verdict = 'differs') AS differs,
    count(*) FILTER (replication.ours IS NULL AND figures.not_testable IS NULL) AS not_run,
    count(*) FILTER (replication.ours IS NULL AND figures.not_testable IS NOT NULL) AS no_public_data
FROM replication
INNER JOIN published_figures AS figures USING (figure)
GROUP BY replication.paper
HAVING count(replication.ours) > 0
ORDER BY replication.paper
