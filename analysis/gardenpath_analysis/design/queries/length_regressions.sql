-- A row is one participant's regression of reading time on length.
SELECT
    participant,
    intercept_ms,
    ms_per_letter
FROM length_corrections
WHERE study = $study AND measure = $measure
