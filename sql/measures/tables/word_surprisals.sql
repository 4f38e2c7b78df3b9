-- A row is a word's surprisal under one model. Causal and masked models fill different columns.
--
-- surprisal_bits: Causal surprisal, with the leading-space correction.
-- uncorrected_surprisal_bits: The plain sum over the word's pieces.
-- entropy_bits: The entropy of the next piece, before the word is read.
-- pseudo_surprisal_bits: A masked model's surprisal, with the word's later pieces masked too.
CREATE TABLE word_surprisals (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    surprisal_bits DOUBLE,
    uncorrected_surprisal_bits DOUBLE,
    entropy_bits DOUBLE,
    pseudo_surprisal_bits DOUBLE
);
