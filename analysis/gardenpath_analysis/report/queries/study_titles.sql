-- A row is a study with its title. A title that several studies have gets the study's name appended.
SELECT
    study,
    if(count(*) OVER (PARTITION BY title) > 1, title || ' (' || study || ')', title) AS unique_title
FROM studies
ORDER BY study
