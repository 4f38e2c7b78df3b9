-- A row is a word or a region: the two things that a reading can cover.
--
-- roi: Distance from the critical word or region. The words of a study that marks a region share their
--   region's distance, and the regions of one that marks a word count from that word's region.
-- in_effect_span: Whether it has a word of the span over which effects are summed.
-- word_count: Its number of words.
WITH regions AS (
    SELECT
        sentence_id,
        region,
        bool_or(roi = 0) AS is_critical,
        bool_or(in_effect_span) AS in_effect_span,
        count(*) AS word_count
    FROM words
    GROUP BY sentence_id, region
)

SELECT
    sentence_id,
    'word' AS unit,
    word_index AS position,
    roi,
    in_effect_span,
    1 AS word_count
FROM words
UNION ALL
SELECT
    sentence_id,
    'region' AS unit,
    region AS position,
    region - max(region) FILTER (is_critical) OVER (PARTITION BY sentence_id) AS roi,
    in_effect_span,
    word_count
FROM regions
