-- A row is the value of a kept variable for a participant, an item, a sentence or a trial.
-- `trial_variables` has the same values for each trial.
--
-- variable: The variable's name.
-- varies_by: participant, item, sentence or trial. It is the same in all of a variable's rows.
-- participant: The participant's number within the study. NULL for a variable of items or sentences.
-- item: The item, as the study names it. NULL for a variable of participants.
-- sentence_id: A row of `sentences`. NULL for a variable of participants or items.
-- value: The value as text. A missing value has no row.
-- number: The value as a number. NULL if it is not one.
CREATE TABLE variables (
    study VARCHAR NOT NULL,
    variable VARCHAR NOT NULL,
    varies_by VARCHAR NOT NULL,
    participant INTEGER,
    item VARCHAR,
    sentence_id INTEGER,
    value VARCHAR NOT NULL,
    number DOUBLE
);
