-- A row is a parser's analysis of a finished sentence, made for the signalling fraction.
--
-- heads: Each word's head, from 1. A root heads itself.
-- labels: Each word's dependency label.
CREATE TABLE sentence_parses (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    heads INTEGER[] NOT NULL,
    labels VARCHAR[] NOT NULL
);
