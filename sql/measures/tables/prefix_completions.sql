-- A row is a model's completion of the words before a sentence's critical one. `commitments` sums them up.
--
-- sample: The completion's number, from 1. The even ones start with a word that the control leads to.
-- completion: The words that the model added. They may stop short of the sentence's end.
-- weight: How much it counts, which corrects for that guidance. The expected weight is 1.
-- reading: right if the prefix's words have the heads that they have in the control's parse, wrong if two of
--   them are joined as they are not there, and otherwise undecided.
CREATE TABLE prefix_completions (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    completion VARCHAR NOT NULL,
    weight DOUBLE NOT NULL,
    reading VARCHAR NOT NULL
);
