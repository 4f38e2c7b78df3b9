-- The one row counts a study's experimental items, their conditions, and its fillers.
SELECT
    count(DISTINCT item) FILTER (kind = 'experimental') AS item_count,
    count(DISTINCT condition) FILTER (kind = 'experimental') AS condition_count,
    count(*) FILTER (kind = 'filler') AS filler_count
FROM sentences
WHERE study = $study
