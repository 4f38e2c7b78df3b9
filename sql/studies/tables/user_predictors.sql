-- A row is a word's value of a predictor that came with a study, in its predictors.csv.
--
-- value: In the predictor's own unit.
CREATE TABLE user_predictors (
    predictor VARCHAR NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    value DOUBLE NOT NULL
);
