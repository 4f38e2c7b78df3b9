-- A row is the gain in strict accuracy from a larger model, or from RoBERTa over BERT.
--
-- comparison: size_bert, size_roberta, roberta_over_bert_base or roberta_over_bert_large.
-- baseline: The responder that it is compared with.
-- delta: The gain on the garden-path questions.
-- published_squad_gain: The gain on SQuAD 2.0 as Irwin et al. quote it. It is not computed here.
-- uses_authors_answers: Whether either model's answers were imported.
WITH comparisons (comparison, model_name, baseline_name) AS (
    VALUES
        ('size_bert', 'bert_large', 'bert_base'),
        ('size_roberta', 'roberta_large', 'roberta_base'),
        ('roberta_over_bert_base', 'roberta_base', 'bert_base'),
        ('roberta_over_bert_large', 'roberta_large', 'bert_large')
)

SELECT
    comparisons.comparison,
    deltas.responder,
    deltas.baseline,
    deltas.delta,
    deltas.ci_low,
    deltas.ci_high,
    deltas.p_value,
    squad.published AS published_squad_gain,
    'authors' IN (models.source, baselines.source) AS uses_authors_answers
FROM comparisons
INNER JOIN irwin2023_responders AS models ON comparisons.model_name = models.name
INNER JOIN irwin2023_responders AS baselines ON comparisons.baseline_name = baselines.name
INNER JOIN qa_accuracy_comparisons AS deltas
    ON models.responder = deltas.responder AND baselines.responder = deltas.baseline
LEFT JOIN published_figures AS squad ON squad.figure = 'irwin_below_squad_' || comparisons.comparison
WHERE deltas.study = 'irwin2023' AND deltas.scoring = 'strict' AND deltas.factor = 'responder'
