-- A row is an item's sentence in one condition. A study's sentences are numbered in the order of its file.
--
-- kind: experimental, filler or practice.
-- contrast_level: The sentence's level of the study's contrast factor.
-- contrast_sign: 1 for the contrast's first level, -1 for its second, otherwise NULL.
-- cell: The levels of the other factors, or 'all'. The two sentences of a pair share study, item and cell.
-- marked_sentence: The sentence with | between its regions.
-- context: Text that is read before the sentence, and not scored.
-- passage: Sentences of a study that share a passage are read as one text, in order of sentence_id.
-- critical_word: The word_index at which the effect is expected. NULL if critical_region is given.
-- critical_region: The region in which the effect is expected.
-- word_count: The number of words in the sentence.
-- has_text: False if some or all words are unknown, and stand as _. No model reads such a sentence.
CREATE TABLE sentences (
    sentence_id INTEGER NOT NULL,
    study VARCHAR NOT NULL,
    item VARCHAR NOT NULL,
    condition VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    construction VARCHAR NOT NULL,
    contrast_level VARCHAR,
    contrast_sign INTEGER,
    cell VARCHAR NOT NULL,
    sentence VARCHAR NOT NULL,
    marked_sentence VARCHAR NOT NULL,
    context VARCHAR,
    passage VARCHAR,
    critical_word INTEGER,
    critical_region INTEGER,
    word_count INTEGER NOT NULL,
    has_text BOOLEAN NOT NULL DEFAULT TRUE
);
