-- A row is a probe averaged over seeds, for each corpus, word set and way of loading its model.
-- `probe_selectivity` has the main ones.
--
-- study: The role corpus that the probe was trained on.
-- is_main_corpus: Whether it is the entry's largest corpus. The starter's is only a demonstration.
-- n_seeds: The number of splits behind the figures.
-- accuracy: Accuracy on the test documents.
-- accuracy_sd: Its standard deviation over seeds.
-- control_accuracy: Test accuracy of a probe trained on a random label for each word type.
-- selectivity: accuracy minus control_accuracy.
-- selectivity_sd: Its standard deviation over seeds.
-- selectivity_as_released: accuracy minus the role probe's own accuracy on the random labels. This is what
--   the released code of Irwin et al. computes. It is not a selectivity.
-- word_type_accuracy: Test accuracy of guessing each word type's commonest training label.
-- position_accuracy: Test accuracy of a classifier that sees only the word's position.
-- n_words: The mean number of training and test words.
WITH probes AS (
    SELECT
        study,
        entry,
        model,
        revision,
        loading,
        word_set,
        role,
        layer,
        is_chosen_layer,
        count(*) AS n_seeds,
        avg(accuracy) AS accuracy,
        stddev_samp(accuracy) AS accuracy_sd,
        avg(control_accuracy) AS control_accuracy,
        avg(accuracy - control_accuracy) AS selectivity,
        stddev_samp(accuracy - control_accuracy) AS selectivity_sd,
        avg(accuracy - role_probe_on_control_accuracy) AS selectivity_as_released,
        avg(word_type_accuracy) AS word_type_accuracy,
        avg(position_accuracy) AS position_accuracy,
        avg(train_words + test_words) AS n_words
    FROM probe_fits
    GROUP BY ALL
)

SELECT
    *,
    study = first(study) OVER (PARTITION BY entry ORDER BY n_words DESC, study ASC) AS is_main_corpus
FROM probes
