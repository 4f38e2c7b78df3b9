-- A row is a reading, with the first reason for leaving it out. Cut-offs apply to single trials' durations.
--
-- exclusion: Why it is left out. NULL if it is kept.
WITH rules AS (
    SELECT
        reading_measures.study,
        reading_measures.measure,
        (studies.analysis ->> '$.exclusions.max_sd')::DOUBLE AS max_sd,
        (studies.analysis -> '$.exclusions.sd_within')::VARCHAR[] AS sd_within
    FROM reading_measures
    INNER JOIN studies USING (study)
    WHERE max_sd IS NOT NULL AND reading_measures.grain = 'trial' AND NOT reading_measures.is_binary
),

-- Segments with the same set_id are pooled for the mean and standard deviation that max_sd applies to.
comparison_sets AS (
    SELECT
        rules.*,
        segments.sentence_id,
        segments.unit,
        segments.position,
        list_contains(rules.sd_within, 'participant') AS is_by_participant,
        dense_rank() OVER (
            ORDER BY
                rules.study,
                rules.measure,
                CASE WHEN list_contains(rules.sd_within, 'item') THEN sentences.item END,
                CASE
                    WHEN
                        list_contains(rules.sd_within, 'condition')
                        THEN [sentences.condition, sentences.cell]
                END,
                CASE WHEN list_contains(rules.sd_within, 'position') THEN segments.roi END,
                -- A filler has no roi, so its absolute position is used.
                CASE
                    WHEN
                        list_contains(rules.sd_within, 'position') AND segments.roi IS NULL
                        THEN segments.position
                END
        ) AS set_id
    FROM rules
    INNER JOIN sentences USING (study)
    INNER JOIN segments USING (sentence_id)
),

outliers AS (
    SELECT
        bounded_readings.measure,
        bounded_readings.participant,
        bounded_readings.sentence_id,
        bounded_readings.unit,
        bounded_readings.position,
        'beyond max_sd' AS reason
    FROM bounded_readings
    INNER JOIN comparison_sets USING (study, measure, sentence_id, unit, position)
    WHERE bounded_readings.exclusion IS NULL
    WINDOW
        comparison_set AS (PARTITION BY comparison_sets.set_id, CASE
            WHEN comparison_sets.is_by_participant THEN bounded_readings.participant
        END)
    QUALIFY
        abs(bounded_readings.value - avg(bounded_readings.value) OVER comparison_set)
        > comparison_sets.max_sd * stddev_samp(bounded_readings.value) OVER comparison_set
)

SELECT
    bounded_readings.* EXCLUDE (exclusion),  -- noqa: RF02
    coalesce(bounded_readings.exclusion, outliers.reason) AS exclusion
FROM bounded_readings
LEFT JOIN outliers USING (measure, participant, sentence_id, unit, position)
