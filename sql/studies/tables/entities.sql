-- A row is a noun of a sentence to which the role probes are applied.
--
-- entity: first or second.
CREATE TABLE entities (
    sentence_id INTEGER NOT NULL,
    entity VARCHAR NOT NULL,
    word_index INTEGER NOT NULL
);
