-- A row is a pair: the experimental sentences of one item in one cell of the design, with their effects.
WITH pairs AS (
    SELECT
        study,
        item,
        -- Without a contrast, all conditions of an item form one group.
        if(contrast_sign IS NULL, 'all', cell) AS cell,
        min(sentence_id) AS first_sentence_id,
        list(
            { 'id': sentence_id, 'condition': condition, 'text': sentence }
            ORDER BY contrast_sign DESC, sentence_id ASC
        ) AS sentences
    FROM sentences
    WHERE kind = 'experimental'
    GROUP BY ALL
),

effects AS (
    SELECT
        predictor_effects.study,
        predictor_effects.item,
        predictor_effects.cell,
        1 AS source_order,
        featured_predictors.label,
        featured_predictors.value_unit AS unit,
        predictor_effects.effect
    FROM predictor_effects
    INNER JOIN featured_predictors USING (study, predictor_id)
    UNION ALL
    SELECT
        study,
        item,
        cell,
        2 AS source_order,
        'people (' || measure || ')' AS label,
        if(per_word, 'ms per word', 'ms') AS unit,
        effect_ms AS effect
    FROM human_effects
    WHERE by_item
    UNION ALL
    SELECT
        answers.study,
        answers.item,
        sentences.cell,
        3 AS source_order,
        'people''s errors (' || answers.question_type || ')' AS label,
        'points' AS unit,
        100 * (
            avg(answers.lenient_correct::INTEGER) FILTER (WHERE sentences.contrast_sign = -1)
            - avg(answers.lenient_correct::INTEGER) FILTER (WHERE sentences.contrast_sign = 1)
        ) AS effect
    FROM human_qa_results AS answers
    INNER JOIN sentences USING (study, item, condition)
    WHERE sentences.kind = 'experimental'
    GROUP BY answers.study, answers.item, sentences.cell, answers.question_type
),

pair_effects AS (
    SELECT
        study,
        item,
        cell,
        list(
            { 'label': label, 'unit': unit, 'size': round(effect, 3) } ORDER BY source_order, label
        ) AS effects
    FROM effects
    WHERE isfinite(effect)
    GROUP BY ALL
)

SELECT
    pairs.study,
    pairs.item,
    pairs.cell,
    pairs.sentences,
    coalesce(pair_effects.effects, []) AS effects
FROM pairs
LEFT JOIN pair_effects USING (study, item, cell)
ORDER BY min(pairs.first_sentence_id) OVER (PARTITION BY pairs.study, pairs.item), pairs.first_sentence_id
