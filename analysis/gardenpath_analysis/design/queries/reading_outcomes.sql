-- A row counts a measure's readings that are included, or are excluded for one reason.
SELECT
    measure,
    kind AS sentences,
    outcome,
    n_readings AS readings,
    n_participants AS participants,
    100 * share AS percent
FROM reading_exclusions
WHERE study = $study
ORDER BY measure, kind, outcome != 'kept', outcome
