-- A row is a measure's bounds on single readings: the plan's, and where it sets none, the default ones.
--
-- min_rt_ms: The plan's lower bound.
-- max_rt_ms: The plan's upper bound.
-- shortest_ms: The default lower bound, below which nothing was read. NULL if it doesn't apply.
-- longest_ms: The default upper bound for one word, above which the reader had stopped. NULL likewise.
-- ms_per_further_word: What each further word of a region adds to longest_ms.
WITH defaults (measure, shortest_ms, longest_ms, ms_per_further_word) AS (
    VALUES
        ('self_paced', 100, 7000, 2000),
        ('maze', 100, 10000, 3000),
        ('first_fixation', 50, 2000, 0),
        ('single_fixation', 50, 2000, 0),
        ('gaze', 50, 4000, 2000),
        ('go_past', 50, 20000, 2000),
        ('total_time', 50, 20000, 2000)
),

plans AS (
    SELECT
        reading_measures.*,
        (studies.analysis ->> '$.exclusions.default_bounds')::BOOLEAN
        AND reading_measures.grain = 'trial' AND NOT reading_measures.is_binary AS has_defaults,
        coalesce(
            map_extract_value(
                (studies.analysis -> '$.exclusions.by_measure')::MAP (VARCHAR, JSON), reading_measures.measure
            ),
            studies.analysis -> '$.exclusions'
        ) AS cutoffs
    FROM reading_measures
    INNER JOIN studies USING (study)
)

SELECT
    plans.* EXCLUDE (has_defaults, cutoffs, mean_value),  -- noqa: RF02
    (plans.cutoffs ->> 'min_rt_ms')::DOUBLE AS min_rt_ms,
    (plans.cutoffs ->> 'max_rt_ms')::DOUBLE AS max_rt_ms,
    -- If mean_value is below shortest_ms, the values are not milliseconds, and would all be excluded.
    CASE
        WHEN plans.has_defaults AND min_rt_ms IS NULL AND plans.mean_value > defaults.shortest_ms
            THEN defaults.shortest_ms
    END AS shortest_ms,
    CASE WHEN plans.has_defaults AND max_rt_ms IS NULL THEN coalesce(defaults.longest_ms, 20000) END
        AS longest_ms,
    coalesce(defaults.ms_per_further_word, 2000) AS ms_per_further_word
FROM plans
LEFT JOIN defaults USING (measure)
