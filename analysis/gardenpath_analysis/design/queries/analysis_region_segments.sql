-- A row is a segment of a sentence in one analysis region.
-- A response to the entire sentence takes its word-level variables from the effect span.
SELECT
    sentence_id AS _sentence,
    position
FROM segment_places
WHERE study = $study AND unit = $unit AND place = if($analysis_region = 'sentence', 'span', $analysis_region)
