-- A row is a predictor's correlation with the item effects of one construction, or of another cell.
--
-- measure: The measure of the study's own readings, or 'published' for effects that came with the study.
-- effect: The predictor's mean effect, in its own unit.
-- observed_ms: People's mean effect.
CREATE TABLE within_construction_scores (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    effect DOUBLE NOT NULL,
    observed_ms DOUBLE NOT NULL,
    pearson_r DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
