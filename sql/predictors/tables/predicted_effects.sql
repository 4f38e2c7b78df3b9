-- A row is a predictor's effect in milliseconds, beside people's, in one construction or cell of a design.
--
-- measure: What the observed effect comes from: a measure, or 'published'. NULL if there is none.
-- method: 'calibrated' learns the milliseconds from fillers, and subtracts what the controls alone predict.
--   'in_sample' takes the slope over the same means that it is compared with, which flatters the predictor.
-- calibrated_on: The study whose reading times gave the milliseconds.
-- cell: The levels of the other factors. The construction, where the published effect pools its cells.
-- per_word: Whether both effects are means over the critical region's words. Otherwise they are sums.
-- predicted_ms: The mean predicted effect.
-- predicted_low: Lower end of its 95% interval, from redrawing the items and the calibration's sentences.
-- predicted_high: Upper end of that interval.
-- observed_ms: People's mean effect over the same items.
-- observed_low: Lower end of its 95% interval. NULL unless effects are known by item.
-- observed_high: Upper end of that interval.
-- share_explained: predicted_ms over observed_ms.
-- share_low: Lower end of its 95% interval. NULL if the observed effect could be 0.
-- share_high: Upper end of that interval.
CREATE TABLE predicted_effects (
    study VARCHAR NOT NULL,
    measure VARCHAR,
    predictor_id INTEGER NOT NULL,
    predictor VARCHAR NOT NULL,
    model VARCHAR,
    parser VARCHAR,
    label VARCHAR NOT NULL,
    method VARCHAR NOT NULL,
    calibrated_on VARCHAR NOT NULL,
    construction VARCHAR NOT NULL,
    cell VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    per_word BOOLEAN NOT NULL,
    predicted_ms DOUBLE NOT NULL,
    predicted_low DOUBLE,
    predicted_high DOUBLE,
    observed_ms DOUBLE,
    observed_low DOUBLE,
    observed_high DOUBLE,
    share_explained DOUBLE,
    share_low DOUBLE,
    share_high DOUBLE
);
