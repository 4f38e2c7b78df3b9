-- A row is a reading, with the first reason for leaving it out. The plan's `max_sd` is not yet applied.
--
-- sentence_id: A row of `sentences`. NULL for a condition's mean.
-- participant: The participant's number within the study. NULL for a mean.
-- kind: The sentence's kind: experimental, filler or practice.
-- value: Milliseconds, or 0 to 1 for a binary measure.
-- exclusion: Why it is left out. NULL if it is kept.
WITH region_lengths AS (
    SELECT
        words.sentence_id,
        words.region,
        -- A region without text may be long, so it counts as 8 words.
        CASE WHEN bool_and(sentences.has_text) THEN count(*) - 1 ELSE 7 END AS extra_word_count
    FROM words
    INNER JOIN sentences USING (sentence_id)
    GROUP BY ALL
)

SELECT
    readings.study,
    readings.measure,
    readings.participant,
    readings.condition,
    readings.sentence_id,
    coalesce(sentences.kind, 'experimental') AS kind,
    CASE WHEN readings.word_index IS NULL THEN 'region' ELSE 'word' END AS unit,
    coalesce(readings.word_index, readings.region) AS position,
    readings.value,
    CASE
        WHEN sentences.kind = 'practice' THEN 'practice'
        WHEN
            (bounds.unit = 'word') != (readings.word_index IS NOT NULL)
            OR (bounds.grain = 'trial' AND readings.participant IS NULL)
            OR (bounds.grain = 'item' AND readings.sentence_id IS NULL)
            THEN 'finer readings exist'
        WHEN excluded_trials.exclusion IS NOT NULL THEN excluded_trials.exclusion
        WHEN readings.value IS NULL THEN 'skipped'
        WHEN bounds.is_binary THEN NULL
        WHEN readings.value <= 0 THEN 'no time'
        WHEN bounds.grain != 'trial' THEN NULL
        WHEN readings.value < bounds.min_rt_ms THEN 'below min_rt_ms'
        WHEN readings.value > bounds.max_rt_ms THEN 'above max_rt_ms'
        WHEN readings.value < bounds.shortest_ms THEN 'too short to be reading'
        WHEN
            readings.value
            > bounds.longest_ms + bounds.ms_per_further_word * coalesce(region_lengths.extra_word_count, 0)
            THEN 'too long to be reading'
    END AS exclusion
FROM readings
INNER JOIN reading_bounds AS bounds USING (study, measure)
LEFT JOIN sentences USING (sentence_id)
LEFT JOIN region_lengths USING (sentence_id, region)
LEFT JOIN excluded_trials
    ON
        readings.sentence_id = excluded_trials.sentence_id
        AND readings.participant IS NOT DISTINCT FROM excluded_trials.participant
