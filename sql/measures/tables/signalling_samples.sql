-- A row is a word's signalling fraction from only the first few sampled completions, beside its noise floor.
--
-- completions: The number of completions used.
-- signalling_fraction: The estimate from that many completions.
-- noise_floor: The distance between two independent samples of that size, both of the prefix before the word.
--   NULL where too few completions were drawn for two samples.
CREATE TABLE signalling_samples (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    completions INTEGER NOT NULL,
    signalling_fraction DOUBLE NOT NULL,
    noise_floor DOUBLE
);
