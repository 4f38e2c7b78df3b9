-- A row is a sentence's level of one factor. Fillers may have none.
--
-- factor: The factor's name.
-- level: The level's name.
CREATE TABLE sentence_factors (
    sentence_id INTEGER NOT NULL,
    factor VARCHAR NOT NULL,
    level VARCHAR NOT NULL
);
