-- A row is an included reading of one measure.
SELECT
    participant,
    sentence_id AS _sentence,
    position,
    value
FROM kept_readings
WHERE study = $study AND measure = $measure
