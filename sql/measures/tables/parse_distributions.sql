-- A row is a partial parse of a prefix, with its probability under a model's completions.
--
-- stage: The measure that made it: signalling_fraction or reanalysis.
-- prefix_length: The number of words read.
-- heads: Each prefix word's head, from 1. A root heads itself. A head past the prefix is a word to come;
--   reanalysis writes every such head as prefix_length + 1.
-- labels: Each prefix word's dependency label. NULL for the signalling fraction, which ignores labels.
-- probability: The share of completions with this parse.
-- completion: One completion that gave this parse.
CREATE TABLE parse_distributions (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    prefix_length INTEGER NOT NULL,
    heads INTEGER[] NOT NULL,
    labels VARCHAR[],
    probability DOUBLE NOT NULL,
    completion VARCHAR NOT NULL
);
