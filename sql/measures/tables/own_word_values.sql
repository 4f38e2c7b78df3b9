-- A row is the value that one of the repo's own measures gave a word.
--
-- stage: The measure's name: its file in measures/, and its section of params.yaml.
-- value: In the measure's own unit. NULL if it gave none.
CREATE TABLE own_word_values (
    stage VARCHAR NOT NULL,
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    value DOUBLE
);
