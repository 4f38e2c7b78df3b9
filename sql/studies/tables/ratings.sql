-- A row is a participant's rating of a sentence on one scale.
--
-- scale: The scale's name: its element in the experiment, its column, or 'rating'.
-- rating: The number that was chosen.
CREATE TABLE ratings (
    study VARCHAR NOT NULL,
    participant INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    scale VARCHAR NOT NULL,
    rating DOUBLE NOT NULL
);
