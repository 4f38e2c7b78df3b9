-- A row counts a measure's readings that were left out for one reason, or that were kept.
--
-- kind: The sentences' kind: experimental, filler or practice.
-- outcome: 'kept', or the reason.
-- n_participants: The number of participants with such a reading.
-- share: Their share of the measure's readings of this kind.
SELECT
    study,
    measure,
    kind,
    coalesce(exclusion, 'kept') AS outcome,
    count(*) AS n_readings,
    count(DISTINCT participant) AS n_participants,
    count(*) / sum(count(*)) OVER (PARTITION BY study, measure, kind) AS share
FROM screened_readings
GROUP BY study, measure, kind, exclusion
