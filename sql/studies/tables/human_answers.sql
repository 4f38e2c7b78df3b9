-- A row is a participant's answer to a question.
--
-- answer: What the participant typed or chose. NULL if it was blank, or if only its correctness is known.
-- recorded_correct: Whether the source scored the answer as right. NULL if it gave no score.
CREATE TABLE human_answers (
    study VARCHAR NOT NULL,
    participant INTEGER NOT NULL,
    question_id INTEGER NOT NULL,
    answer VARCHAR,
    recorded_correct BOOLEAN
);
