-- A row is a figure or claim as a paper published it, and the rule that judges ours.
--
-- figure: The figure's id, which the paper's view of computed figures shares.
-- figure_order: The figure's position in the papers' YAML files, from 1.
-- paper: The paper.
-- claim: What the paper says, in our words.
-- published: The published number. NULL for a claim without one.
-- rule: Ours must be 'within' the tolerance of it, have the 'same_sign', or be 'below' or 'above' the bound.
-- tolerance: The largest difference that counts as reproduced.
-- bound: The limit for 'below' and 'above'.
-- needs: What params.yaml and data/ must hold for ours to be computed.
-- not_testable: Why public data cannot give the figure.
-- if_differs: The reason that is shown if ours differs.
-- ours: The number that the paper's view computed in this build. NULL if there is none.
-- basis: A note where ours rests on model answers that were not computed here.
CREATE TABLE published_figures (
    figure VARCHAR NOT NULL,
    figure_order INTEGER NOT NULL,
    paper VARCHAR NOT NULL,
    claim VARCHAR NOT NULL,
    published DOUBLE,
    rule VARCHAR NOT NULL,
    tolerance DOUBLE,
    bound DOUBLE,
    needs VARCHAR,
    not_testable VARCHAR,
    if_differs VARCHAR,
    ours DOUBLE,
    basis VARCHAR
);
