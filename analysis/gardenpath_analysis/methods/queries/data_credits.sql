-- A row is a study's source and licence.
-- The report replaces `study` with the study's title, so its directory name is a separate column.
SELECT
    study,
    study AS folder,
    concat_ws(' ', citation, url) AS source,
    licence,
    note
FROM studies
ORDER BY study
