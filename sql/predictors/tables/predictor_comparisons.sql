-- A row is a paired test of which of two predictors predicts one set of people's readings better.
-- Both were fitted with the tested items held out, and cover the same words.
--
-- target: 'item effects', or the reading times of the 'experimental' or the 'filler' sentences.
-- other_predictor_id: The predictor that this one is compared with.
-- other_label: Its label.
-- difference: This predictor's fit minus the other's, so it is above 0 if this one is better. For item
--   effects it is in R squared, and for reading times in nats of log-likelihood for each word or region.
-- t: The paired t statistic over items.
-- holm_p_value: The p-value with Holm's correction for all the pairs that were compared on this target.
CREATE TABLE predictor_comparisons (
    study VARCHAR NOT NULL,
    measure VARCHAR NOT NULL,
    target VARCHAR NOT NULL,
    predictor_id INTEGER NOT NULL,
    label VARCHAR NOT NULL,
    other_predictor_id INTEGER NOT NULL,
    other_label VARCHAR NOT NULL,
    n_items INTEGER NOT NULL,
    difference DOUBLE NOT NULL,
    std_error DOUBLE NOT NULL,
    ci_low DOUBLE NOT NULL,
    ci_high DOUBLE NOT NULL,
    t DOUBLE NOT NULL,
    df DOUBLE NOT NULL,
    p_value DOUBLE NOT NULL,
    holm_p_value DOUBLE NOT NULL
);
