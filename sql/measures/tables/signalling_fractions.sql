-- A row is a word's signalling fraction under one model and parser.
--
-- signalling_fraction: The share of the parse distribution that reading this word overturns. 0 for word 1.
-- window_signalling_fraction: The same over the last `window` prefixes. NULL at window 2.
CREATE TABLE signalling_fractions (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    signalling_fraction DOUBLE NOT NULL,
    window_signalling_fraction DOUBLE
);
