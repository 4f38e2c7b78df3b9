-- A row is a model's answer to a question as a study's authors released it. It was not computed here.
--
-- answer: The model's answer.
-- recorded_correct: Whether the authors scored the answer as right.
CREATE TABLE published_answers (
    model VARCHAR NOT NULL,
    question_id INTEGER NOT NULL,
    answer VARCHAR,
    recorded_correct BOOLEAN
);
