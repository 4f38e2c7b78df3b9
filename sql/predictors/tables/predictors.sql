-- A row is one source of word-level predictions: a measure under one model, a baseline, or a user's table.
--
-- kind: 'model', 'baseline' (word_count, word_length, frequency) or 'user'.
-- stage: The measure's section of params.yaml. NULL unless kind is 'model', as are entry, model and revision.
-- value_unit: What the predictor's values count, such as bits. NULL for a fraction, or if it is not known.
-- is_by_product: Whether the report's figures leave it out, as they do entropy and published values.
-- run_name: What tells it from other predictors of its name: its entry, checkpoint and parser.
-- label: A short unique name, for charts.
CREATE TABLE predictors (
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    stage VARCHAR,
    entry VARCHAR,
    model VARCHAR,
    revision VARCHAR,
    parser VARCHAR,
    value_unit VARCHAR,
    is_by_product BOOLEAN NOT NULL DEFAULT FALSE,
    run_name VARCHAR,
    label VARCHAR NOT NULL
);
