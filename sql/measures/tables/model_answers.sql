-- A row is an extractive model's answer to a span question.
--
-- answer: A whole-word slice of the sentence.
-- answer_start: The answer's first character in the sentence, from 0.
-- probability: The span's probability under the model.
CREATE TABLE model_answers (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    question_id INTEGER NOT NULL,
    answer VARCHAR NOT NULL,
    answer_start INTEGER NOT NULL,
    probability DOUBLE NOT NULL
);
