-- A row is a public study that data/ lacks.
--
-- title: The study's title.
-- how_to_get: The command that fetches it.
CREATE TABLE missing_studies (
    study VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    how_to_get VARCHAR NOT NULL
);
