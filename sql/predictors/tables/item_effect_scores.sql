-- A row is a predictor's scores on a study's item effects. `predictor_leaderboard` ranks them.
-- Each `_low` and `_high` column is an end of a 95% interval from redrawing items.
--
-- measure: The measure of the study's own readings, or 'published' for effects that came with the study.
-- predictor_id: A row of `predictors`. NULL for a norm, and the baselines construction_only and added_words.
-- n_effects: The number of item effects.
-- pearson_r: The raw correlation with people's effects. For the two baselines, that of their in-sample fit.
-- pearson_r_low: Its lower end.
-- pearson_r_high: Its upper end.
-- held_out_r: The square root of the share of error that a line fitted to the other items saves, over
--   guessing their mean. It is 0 if none is saved, or if a model's measure calls the harder items easier.
-- held_out_r_low: Its lower end.
-- held_out_r_high: Its upper end.
-- within_r: The mean of the correlations within each construction.
-- within_r_low: Its lower end.
-- within_r_high: Its upper end.
-- surprisal_label: The surprisal that the next figures use: the model's own, or the reference model's.
-- with_surprisal_r: The held-out r of the predictor and surprisal together.
-- with_surprisal_r_low: Its lower end.
-- with_surprisal_r_high: Its upper end.
-- r2_gain: The gain in held-out R squared over construction plus surprisal.
-- r2_gain_low: Its lower end. Only a value above 0 shows that the predictor tells items apart.
-- r2_gain_high: Its upper end.
-- is_norm: Whether it is a variable of the study's items, from `pair_variables`.
CREATE TABLE item_effect_scores (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    predictor_id INTEGER,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    n_effects INTEGER NOT NULL,
    pearson_r DOUBLE,
    pearson_r_low DOUBLE,
    pearson_r_high DOUBLE,
    held_out_r DOUBLE,
    held_out_r_low DOUBLE,
    held_out_r_high DOUBLE,
    within_r DOUBLE,
    within_r_low DOUBLE,
    within_r_high DOUBLE,
    surprisal_label VARCHAR,
    with_surprisal_r DOUBLE,
    with_surprisal_r_low DOUBLE,
    with_surprisal_r_high DOUBLE,
    r2_gain DOUBLE,
    r2_gain_low DOUBLE,
    r2_gain_high DOUBLE,
    is_norm BOOLEAN NOT NULL DEFAULT FALSE
);
