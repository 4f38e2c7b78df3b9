-- A row says how far a model finds the same questions hard as people do, by the lenient rule.
--
-- construction: The construction, or 'all' for the whole study.
-- comparison: 'questions' correlates the raw scores. 'within_cells' first takes away each condition's and
--   question type's mean, so that only differences between items are left.
-- n_questions: The number of questions that both answered.
-- pearson_r: The correlation of model_p_correct with human_accuracy in `qa_question_accuracy`.
-- ci_low: Lower end of the 95% bootstrap interval over items.
-- ci_high: Upper end of that interval.
-- noise_ceiling: The correlation to expect of a model that knew each question's true accuracy, given how few
--   people answered it. NULL if a question has one answer, or their noise could explain every difference.
CREATE TABLE qa_item_agreement (
    study VARCHAR NOT NULL,
    question_kind VARCHAR NOT NULL,
    responder VARCHAR NOT NULL,
    construction VARCHAR NOT NULL,
    comparison VARCHAR NOT NULL,
    n_questions INTEGER NOT NULL,
    n_items INTEGER NOT NULL,
    pearson_r DOUBLE,
    ci_low DOUBLE,
    ci_high DOUBLE,
    noise_ceiling DOUBLE
);
