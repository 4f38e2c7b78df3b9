-- A row is a word's vector in one layer: every layer for stimuli, the chosen layer for a probe corpus.
--
-- sentence_id: A row of `sentences`. NULL for a corpus word.
-- document: The document in `corpus_words`. NULL for a stimulus word.
-- corpus_sentence: The sentence's number in that document. NULL for a stimulus word.
-- vector: The mean of the hidden states of the word's pieces, without its outer punctuation.
CREATE TABLE activations (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    study VARCHAR NOT NULL,
    sentence_id INTEGER,
    document VARCHAR,
    corpus_sentence INTEGER,
    word_index INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    vector FLOAT[] NOT NULL
);
