-- A row says what a contrast or an omnibus test of a study's sentences compares.
--
-- term_order: Its place among the study's, from 1. The study's `contrast` comes first.
-- contrast: The contrast's name, which says what is subtracted from what. An omnibus test has its factors'.
-- kind: main effect, interaction, simple effect, slope (of a numeric variable), or planned (from study.yaml).
-- variables: The factors and numeric variables whose effect it is. Empty for a planned contrast.
-- first_level: For a difference between two levels of one factor, the first. Otherwise NULL.
-- second_level: The level that is subtracted from it.
-- held: For a simple effect, the other factors' levels at which it is taken.
-- omnibus: The name of the omnibus test that it follows up. NULL if it is its term's only test.
-- is_omnibus: Whether it tests all the differences among three or more levels at once. It has no estimate.
CREATE TABLE design_terms (
    study VARCHAR NOT NULL,
    term_order INTEGER NOT NULL,
    contrast VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    variables VARCHAR[] NOT NULL,
    first_level VARCHAR,
    second_level VARCHAR,
    held VARCHAR,
    omnibus VARCHAR,
    is_omnibus BOOLEAN NOT NULL
);
