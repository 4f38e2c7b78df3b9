-- A row is a piece of text for a paper on one of your studies: its methods, or one test in APA style.
--
-- position: Its place among the study's, from 1.
-- part: methods or results.
-- place: Where a result was measured, as in `design_tests`. NULL for the methods.
-- text: The paragraph or sentence.
CREATE TABLE write_up (
    study VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    part VARCHAR NOT NULL,
    measure VARCHAR,
    place VARCHAR,
    text VARCHAR NOT NULL
);
