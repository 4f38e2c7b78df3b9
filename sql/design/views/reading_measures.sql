-- A row is a measure of reading in a study. Only its most detailed kind of reading is analysed.
--
-- grain: 'trial' for participants' own readings, 'item' for item means, 'condition' for condition means.
-- is_binary: Whether no value exceeds 1, as for regressions. Otherwise the values are milliseconds.
-- mean_value: The mean of all its readings, before exclusions.
SELECT
    study,
    measure,
    CASE
        WHEN count(participant) > 0 THEN 'trial'
        WHEN count(sentence_id) > 0 THEN 'item'
        ELSE 'condition'
    END AS grain,
    -- The minimum's lowest bit is set if every reading of the finest grain is of a region.
    CASE
        WHEN
            min(4 * (participant IS NULL)::INT + 2 * (sentence_id IS NULL)::INT + (word_index IS NULL)::INT)
            % 2 = 1 THEN 'region'
        ELSE 'word'
    END AS unit,
    coalesce(max(value) <= 1, FALSE) AS is_binary,
    avg(value) AS mean_value
FROM readings
GROUP BY study, measure
