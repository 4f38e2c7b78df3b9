-- A row is our value for a figure of Irwin et al. `replication` sets it beside the published one.
--
-- figure: A row of `published_figures`.
-- ours: The number computed in this build.
-- basis: A note where the figure rests on model answers that were not computed here.
SELECT
    'irwin_' || figure AS figure,
    ours,
    CASE WHEN uses_authors_answers THEN 'It uses model answers that the authors released.' END AS basis
FROM irwin2023_answer_figures
UNION ALL
SELECT
    'irwin_' || figure AS figure,
    ours,
    NULL AS basis
FROM irwin2023_probe_figures
