-- A row is a difference in accuracy between two levels of a factor or two responders, under one scoring rule,
-- overall or within one question type or level. `qa_accuracy_deltas` has the main ones.
-- Every condition and question type counts equally.
--
-- factor: A factor of the study, or 'responder' where two responders are compared.
-- level: The level whose accuracy comes first in the difference.
-- baseline: The level whose accuracy is subtracted.
-- question_type: The type of question, or 'all'.
-- within_factor: Another factor that is held at one level, or 'all'.
-- within_level: That level, or 'all'.
-- accuracy: Accuracy at `level`.
-- baseline_accuracy: Accuracy at `baseline`.
-- delta: accuracy minus baseline_accuracy.
-- std_error: Bootstrap standard error over items, and participants for people. NULL for a single item.
CREATE TABLE qa_accuracy_comparisons (
    study VARCHAR NOT NULL,
    question_kind VARCHAR NOT NULL,
    scoring VARCHAR NOT NULL,
    responder VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    model VARCHAR,
    factor VARCHAR NOT NULL,
    level VARCHAR NOT NULL,
    baseline VARCHAR NOT NULL,
    question_type VARCHAR NOT NULL,
    within_factor VARCHAR NOT NULL,
    within_level VARCHAR NOT NULL,
    accuracy DOUBLE NOT NULL,
    baseline_accuracy DOUBLE NOT NULL,
    delta DOUBLE NOT NULL,
    std_error DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE,
    p_value DOUBLE,
    n_items INTEGER NOT NULL
);
