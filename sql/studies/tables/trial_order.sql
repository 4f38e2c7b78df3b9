-- A row is a sentence that a participant read, answered a question about, or rated.
--
-- trial: Its place in the order in which the participant met the sentences. NULL if that is unknown.
CREATE TABLE trial_order (
    study VARCHAR NOT NULL,
    participant INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    trial INTEGER
);
