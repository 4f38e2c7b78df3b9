-- A row is a reading of a word or of a region: one participant's, an item's mean, or a condition's mean.
--
-- participant: The participant's number within the study. NULL for a mean.
-- sentence_id: A row of `sentences`. NULL for a condition's mean.
-- word_index: The word's position, from 1. NULL for a reading of a region.
-- region: The region's position, from 1. NULL for a reading of a word.
-- value: Milliseconds, or 0 to 1 for regressions. NULL if the word or region was skipped.
CREATE TABLE readings (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    participant INTEGER,
    condition VARCHAR NOT NULL,
    sentence_id INTEGER,
    word_index INTEGER,
    region INTEGER,
    value DOUBLE
);
