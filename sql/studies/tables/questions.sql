-- A row is a comprehension question about a sentence.
--
-- kind: span if the answer is a part of the sentence, or yes_no.
-- answers: The answers that count as right. For a yes_no question, one of Yes and No.
-- published_condition: The condition's code in the released data, where that is kept beside a corrected one.
CREATE TABLE questions (
    question_id INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    question_type VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    question VARCHAR NOT NULL,
    answers VARCHAR[] NOT NULL,
    published_condition VARCHAR
);
