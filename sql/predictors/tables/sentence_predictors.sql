-- A row is the value of a predictor that has one for each sentence, such as commitment.
-- In `word_predictors` it stands at one word, and the rest of the effect span has 0.
--
-- word_index: The word that bears the value: the first of the effect span.
-- value: The value, in the predictor's own unit.
-- ci_low: Lower end of the 95% interval for the error of sampling completions.
-- ci_high: Its upper end.
CREATE TABLE sentence_predictors (
    predictor_id INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    word_index INTEGER NOT NULL,
    value DOUBLE NOT NULL,
    ci_low DOUBLE NOT NULL,
    ci_high DOUBLE NOT NULL
);
