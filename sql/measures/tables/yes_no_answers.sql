-- A row is a model's response to a yes/no question. Several prompts are averaged in log odds.
--
-- raw_p_yes: The probability of yes, given that the answer is yes or no.
-- prior_p_yes: The same with the sentence withheld: the model's bias for this question. NULL if not removed.
-- p_yes: raw_p_yes, with the odds divided by the prior's odds if the bias is removed.
-- lowest_p_yes: p_yes under the one prompt that gives the least. NULL if there is only one.
-- highest_p_yes: The same for the prompt that gives the most.
CREATE TABLE yes_no_answers (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    question_id INTEGER NOT NULL,
    raw_p_yes DOUBLE NOT NULL,
    prior_p_yes DOUBLE,
    p_yes DOUBLE NOT NULL,
    lowest_p_yes DOUBLE,
    highest_p_yes DOUBLE
);
