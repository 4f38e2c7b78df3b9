-- A row is the weight of a condition in a contrast of a study's design. A contrast's weights sum to 0.
--
-- contrast: The contrast's name, which says what is subtracted from what.
-- kind: main effect, interaction, simple effect, or planned (from study.yaml).
-- weight: What the condition's mean is multiplied by.
CREATE TABLE design_contrasts (
    study VARCHAR NOT NULL,
    contrast VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    condition VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    weight DOUBLE NOT NULL
);
