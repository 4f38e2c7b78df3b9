-- A row is a SyntaxGym prediction, which each item of its suite should meet.
--
-- suite: The suite: a level of the study's factor `suite`.
-- formula: Comparisons of regions' summed surprisals, in SyntaxGym's notation.
CREATE TABLE predictions (
    study VARCHAR NOT NULL,
    suite VARCHAR NOT NULL,
    formula VARCHAR NOT NULL
);
