-- A row is a linear probe for one role, trained on one layer and one split of a corpus, beside its controls.
--
-- loading: 'correct', or 'as_released' where the checkpoint is read with BERT's tokenizer and model class.
-- study: The role corpus that the probe was trained on.
-- word_set: 'all', or 'no_prepositions' where no preposition is trained or tested on.
-- validation_accuracy: Accuracy on a fifth of the training documents, of a probe fitted to the others.
-- accuracy: Accuracy on the test documents.
-- control_accuracy: Test accuracy of a probe trained on a random label for each word type.
-- role_probe_on_control_accuracy: The role probe scored on those random labels, which is not a control.
-- word_type_accuracy: Test accuracy of guessing each word type's commonest training label.
-- position_accuracy: Test accuracy of a classifier that sees only the word's position.
-- train_words: The number of training words, half of them with the role.
-- test_words: The number of test words, half of them with the role.
-- is_chosen_layer: Whether this layer has the best validation accuracy for Goal, averaged over seeds.
-- weights: The role probe's weights.
-- intercept: The role probe's intercept.
CREATE TABLE probe_fits (
    entry VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    revision VARCHAR NOT NULL,
    loading VARCHAR NOT NULL,
    study VARCHAR NOT NULL,
    word_set VARCHAR NOT NULL,
    role VARCHAR NOT NULL,
    seed INTEGER NOT NULL,
    layer INTEGER NOT NULL,
    validation_accuracy DOUBLE NOT NULL,
    accuracy DOUBLE NOT NULL,
    control_accuracy DOUBLE NOT NULL,
    role_probe_on_control_accuracy DOUBLE NOT NULL,
    word_type_accuracy DOUBLE NOT NULL,
    position_accuracy DOUBLE NOT NULL,
    train_words INTEGER NOT NULL,
    test_words INTEGER NOT NULL,
    is_chosen_layer BOOLEAN NOT NULL,
    weights FLOAT[] NOT NULL,
    intercept DOUBLE NOT NULL
);
