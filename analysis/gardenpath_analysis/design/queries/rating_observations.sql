-- A row is a participant's rating of an experimental sentence on one scale.
SELECT
    scale AS measure,
    participant,
    sentence_id AS _sentence,
    rating AS _value,
    z_rating AS _z_rating
FROM kept_ratings
WHERE study = $study AND kind = 'experimental'
ORDER BY ALL
