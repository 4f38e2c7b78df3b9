-- A row is a study: a folder of data/, with the settings in its study.yaml.
--
-- title: The study's title, or its name if it gives none.
-- citation: Whom to cite for the data.
-- licence: The terms on which the data may be used.
-- url: Where the data come from.
-- note: What a reader of the results should know about the data.
-- language: The language of the sentences, as a code such as en.
-- measures: The measures that models take on the study.
-- contrast: The factor whose first level minus its second is the effect. NULL if the study names none.
-- analysis: The study's analysis plan with its defaults filled in, as JSON.
CREATE TABLE studies (
    study VARCHAR NOT NULL,
    title VARCHAR NOT NULL,
    citation VARCHAR,
    licence VARCHAR,
    url VARCHAR,
    note VARCHAR,
    language VARCHAR NOT NULL,
    measures VARCHAR[] NOT NULL,
    contrast VARCHAR,
    analysis JSON NOT NULL
);
