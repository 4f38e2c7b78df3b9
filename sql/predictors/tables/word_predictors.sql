-- A row is a predictor's value on a word. A costly measure may cover only some words of some sentences.
--
-- value: In the predictor's own unit: bits, a fraction, arcs, letters, or Zipf frequency.
CREATE TABLE word_predictors (
    predictor_id INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    value DOUBLE NOT NULL
);
