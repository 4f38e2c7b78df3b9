-- A row is people's effect on a pair of sentences: first minus second level, summed over the effect span.
--
-- measure: The measure of the study's own readings, or 'published' for effects that came with the study.
-- by_item: False where only a mean over items is known, and every pair repeats it.
-- per_word: Whether the effect was published as a mean over the critical region's words.
-- effect_ms: The difference in reading time.
WITH span_times AS (
    SELECT
        reading_measures.study,
        reading_measures.measure,
        reading_measures.grain,
        segments.sentence_id,
        sum(segment_reading_times.rt_ms) AS rt_ms
    FROM reading_measures
    INNER JOIN sentences USING (study)
    INNER JOIN segments USING (sentence_id, unit)
    LEFT JOIN segment_reading_times USING (study, measure, sentence_id, unit, position)
    WHERE segments.in_effect_span
    GROUP BY ALL
    HAVING count(segment_reading_times.rt_ms) = count(*)
),

published AS (
    SELECT
        study,
        construction,
        item,
        bool_and(roi IS NULL AND unit = 'word') AS per_word,
        coalesce(max(effect_ms) FILTER (roi IS NULL), sum(effect_ms)) AS effect_ms
    FROM published_effects
    WHERE source = 'people' AND (roi IS NULL OR roi BETWEEN 0 AND 2)
    GROUP BY study, construction, item
    HAVING bool_or(roi IS NULL) OR count(DISTINCT roi) = 3
    QUALIFY (item IS NOT NULL) = bool_or(item IS NOT NULL) OVER (PARTITION BY study)
)

SELECT
    contrast_pairs.study,
    first_span.measure,
    contrast_pairs.item,
    contrast_pairs.construction,
    contrast_pairs.cell,
    first_span.grain != 'condition' AS by_item,
    FALSE AS per_word,
    first_span.rt_ms - second_span.rt_ms AS effect_ms
FROM contrast_pairs
INNER JOIN span_times AS first_span ON contrast_pairs.first_id = first_span.sentence_id
INNER JOIN span_times AS second_span
    ON contrast_pairs.second_id = second_span.sentence_id AND first_span.measure = second_span.measure
UNION ALL
SELECT
    contrast_pairs.study,
    'published' AS measure,
    contrast_pairs.item,
    contrast_pairs.construction,
    contrast_pairs.cell,
    published.item IS NOT NULL AS by_item,
    published.per_word,
    published.effect_ms
FROM contrast_pairs
INNER JOIN published USING (study, construction)
WHERE published.item IS NULL OR published.item = contrast_pairs.item
