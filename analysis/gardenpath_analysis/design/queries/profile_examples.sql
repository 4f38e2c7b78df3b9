-- A row is the text at one distance from the first critical segment, in the first marked sentence of a cell.
WITH marked_segments AS (
    SELECT
        sentence_id,
        sentences.condition,
        sentences.cell,
        sentences.has_text,
        segments.unit,
        segments.position,
        segments.roi,
        segments.position
        - min(segments.position) FILTER (segments.roi = 0) OVER (PARTITION BY sentence_id, segments.unit)
            AS distance
    FROM segments
    INNER JOIN sentences USING (sentence_id)
    WHERE sentences.study = $study AND sentences.kind = 'experimental'  -- noqa: RF02
    QUALIFY distance IS NOT NULL
),

first_sentences AS (
    SELECT min(sentence_id) AS sentence_id
    FROM marked_segments
    GROUP BY condition, cell
)

SELECT
    marked_segments.condition,
    marked_segments.cell,
    marked_segments.unit,
    marked_segments.distance,
    marked_segments.roi = 0 AS is_critical,
    string_agg(words.word, ' ' ORDER BY words.word_index) FILTER (marked_segments.has_text) AS example
FROM marked_segments
INNER JOIN first_sentences USING (sentence_id)
INNER JOIN words USING (sentence_id)
WHERE marked_segments.position = if(marked_segments.unit = 'word', words.word_index, words.region)
GROUP BY ALL
