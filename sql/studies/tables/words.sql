-- A row is a word of a sentence.
--
-- roi: Words from the critical word, or regions from the critical region; negative before it.
-- NULL in a sentence that has neither.
-- in_effect_span: Whether the word is in the critical region, or is the critical word or one of the next two.
--   In a study whose readings are of regions, so is every word of their regions.
CREATE TABLE words (
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    region INTEGER NOT NULL,
    roi INTEGER,
    in_effect_span BOOLEAN NOT NULL
);
