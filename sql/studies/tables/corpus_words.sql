-- A row is a word of a corpus on which the role probes are trained and tested.
--
-- document: The text that the sentence is from. None is on both sides of a split.
-- corpus_sentence: The sentence's number in its document, from 1.
-- word: The corpus's own token, so punctuation may stand alone.
-- agent: Whether the word is in some predicate's Agent.
-- goal: Whether the word is in some predicate's Goal.
-- is_preposition: Whether the word is a preposition.
CREATE TABLE corpus_words (
    study VARCHAR NOT NULL,
    document VARCHAR NOT NULL,
    corpus_sentence INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    word VARCHAR NOT NULL,
    agent BOOLEAN NOT NULL,
    goal BOOLEAN NOT NULL,
    is_preposition BOOLEAN NOT NULL
);
