-- A row is an earlier word that loses an arc when a new word is read. Reanalysis is the sum over them.
--
-- word_index: The position of the word being read, from 1.
-- dependent_index: The position of the earlier word.
-- change: The probability that the earlier word's arcs to words already read lose, from 0 to 1.
-- old_head: The head of the one of those arcs that lost most.
-- old_label: That arc's label.
-- new_head: The head of the arc that gained most. word_index stands for the new word or any later one.
-- new_label: That arc's label.
CREATE TABLE arc_changes (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    parser VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    dependent_index INTEGER NOT NULL,
    change DOUBLE NOT NULL,
    old_head INTEGER NOT NULL,
    old_label VARCHAR NOT NULL,
    new_head INTEGER NOT NULL,
    new_label VARCHAR NOT NULL
);
