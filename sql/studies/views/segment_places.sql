-- A row is a word or region of an experimental sentence, in one of the places at which effects are tested.
--
-- place: span (the effect span), position 0, position 1 and so on, or a region that the plan names.
-- roi: Distance from the critical word or region. NULL unless the place is a position.
WITH experimental_segments AS (
    SELECT
        sentences.study,
        segments.*
    FROM segments
    INNER JOIN sentences USING (sentence_id)
    WHERE sentences.kind = 'experimental'
),

plan_regions AS (
    SELECT
        studies.study,
        regions.key AS place,
        (regions.value -> 'words')::INTEGER[] AS offsets,
        (regions.value -> 'marked')::INTEGER[] AS marked_regions
    FROM studies, json_each(studies.analysis -> 'regions') AS regions
),

-- Every word of a critical region has offset 0.
word_offsets AS (
    SELECT
        *,
        CASE
            WHEN roi < 0 THEN word_index - min(word_index) FILTER (roi = 0) OVER (PARTITION BY sentence_id)
            WHEN roi > 0 THEN word_index - max(word_index) FILTER (roi = 0) OVER (PARTITION BY sentence_id)
            ELSE roi
        END AS word_offset
    FROM words
),

plan_region_segments AS (
    SELECT
        plan_regions.place,
        word_offsets.sentence_id,
        unnest(['word', 'region']) AS unit,
        unnest([word_offsets.word_index, word_offsets.region]) AS position
    FROM plan_regions
    INNER JOIN sentences USING (study)
    INNER JOIN word_offsets USING (sentence_id)
    WHERE
        list_contains(plan_regions.offsets, word_offsets.word_offset)
        OR list_contains(plan_regions.marked_regions, word_offsets.region)
)

SELECT
    study,
    sentence_id,
    unit,
    position,
    'span' AS place,
    NULL::INTEGER AS roi
FROM experimental_segments
WHERE in_effect_span
UNION ALL
SELECT
    experimental_segments.study,
    experimental_segments.sentence_id,
    experimental_segments.unit,
    experimental_segments.position,
    'position ' || experimental_segments.roi AS place,
    experimental_segments.roi
FROM experimental_segments
INNER JOIN studies USING (study)
WHERE experimental_segments.roi BETWEEN 0 AND (studies.analysis ->> 'spillover')::INTEGER
UNION ALL
SELECT DISTINCT
    experimental_segments.study,
    experimental_segments.sentence_id,
    experimental_segments.unit,
    experimental_segments.position,
    plan_region_segments.place,
    NULL::INTEGER AS roi
FROM experimental_segments
INNER JOIN plan_region_segments USING (sentence_id, unit, position)
