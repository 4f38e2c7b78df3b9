-- A row is a paper that has a computed figure, with the number of its figures that are tested and reproduced.
SELECT
    paper,
    count(ours) AS tested_count,
    count(*) FILTER (verdict = 'reproduced') AS reproduced_count,
    count(*) - tested_count AS untested_count
FROM replication
GROUP BY paper
HAVING tested_count > 0
ORDER BY paper
