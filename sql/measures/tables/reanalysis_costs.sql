-- A row is a word's reanalysis cost under one model and parser.
--
-- reanalysis: The expected number of arcs among the earlier words that this word undoes. 0 for word 1.
CREATE TABLE reanalysis_costs (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    reanalysis DOUBLE NOT NULL
);
