-- A row is an ambiguous-minus-control effect on reading time that came with a study, not computed here.
--
-- source: 'people' for an observed effect, or the model from which the study's authors predicted it.
-- item: The item. NULL for the effect of a whole construction.
-- roi: Words from the critical word. NULL for the critical region.
-- unit: Whether the milliseconds are for a word or for a whole region.
-- effect_ms: The effect.
CREATE TABLE published_effects (
    study VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    construction VARCHAR NOT NULL,
    item VARCHAR,
    roi INTEGER,
    unit VARCHAR NOT NULL,
    effect_ms DOUBLE NOT NULL,
    ci_low DOUBLE,
    ci_high DOUBLE
);
