-- A row is a SyntaxGym item under one predictor, whose values are summed over each region.
--
-- suite: The test suite.
-- passed: Whether all the suite's predictions hold.
CREATE TABLE syntaxgym_passes (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    suite VARCHAR NOT NULL,
    item VARCHAR NOT NULL,
    passed BOOLEAN NOT NULL
);
