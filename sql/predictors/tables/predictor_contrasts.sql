-- A row is a contrast of a study's design in a predictor's values, tested over items. It needs no human data.
--
-- contrast: The contrast's name, as in `design_contrasts`.
-- kind: main effect, interaction, simple effect, or planned (from study.yaml).
-- roi: Distance from the critical word or region. NULL for the whole effect span.
-- estimate: In the predictor's own unit.
-- t: The estimate over its standard error. NULL if the items do not vary.
CREATE TABLE predictor_contrasts (
    study VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    contrast VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    roi INTEGER,
    n_items INTEGER NOT NULL,
    estimate DOUBLE NOT NULL,
    std_error DOUBLE,
    t DOUBLE,
    df DOUBLE,
    p_value DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE
);
