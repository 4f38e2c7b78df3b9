-- A row is a level of one of a study's factors.
--
-- factor: The factor's name.
-- level: The level's name.
-- level_order: The level's place in study.yaml, from 1. Of two levels, the first is coded +0.5.
CREATE TABLE factor_levels (
    study VARCHAR NOT NULL,
    factor VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    level_order INTEGER NOT NULL
);
