-- A row is a distinct answer to a question, scored by the same rules whether a person or a model gave it.
--
-- answer: The answer as given. Empty if it was blank.
-- strict_correct: Whether it equals an accepted answer, apart from outer spaces and punctuation.
-- lenient_correct: The same, forgiving case, escapes, articles, misspellings and harmless extra words.
-- error_type: For a span answer that the lenient rule rejects: blank, echo (the whole sentence),
--   non_constituent, wrong_entity, wrong_phrase or other.
CREATE TABLE answer_scores (
    question_id INTEGER NOT NULL,
    answer VARCHAR NOT NULL,
    strict_correct BOOLEAN NOT NULL,
    lenient_correct BOOLEAN NOT NULL,
    error_type VARCHAR
);
