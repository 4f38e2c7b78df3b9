-- A row is a trial that the plan leaves out whole, with the first reason that applies.
--
-- participant: The participant's number within the study. NULL for a sentence's mean.
-- exclusion: Why it is left out.
-- scope: What the reason is a property of: participant, item or trial.
-- is_wrong_answer: Whether the reason is a wrong answer, which leaves the answer itself in the analysis.
WITH plans AS (
    SELECT
        study,
        (analysis -> '$.exclusions.participants')::INTEGER[] AS participants,
        (analysis -> '$.exclusions.items')::VARCHAR[] AS items,
        (analysis ->> '$.exclusions.min_accuracy')::DOUBLE AS min_accuracy,
        (analysis ->> '$.exclusions.wrong_answers')::BOOLEAN AS wrong_answers
    FROM studies
),

candidate_trials AS (
    SELECT * EXCLUDE (trial) FROM trial_order
    UNION ALL BY NAME
    SELECT
        study,
        sentence_id
    FROM sentences
),

reasons AS (
    SELECT
        candidate_trials.*,
        1 AS priority,
        'participant' AS scope,
        'participant listed in the plan' AS exclusion
    FROM candidate_trials
    INNER JOIN plans USING (study)
    WHERE list_contains(plans.participants, candidate_trials.participant)
    UNION ALL
    SELECT
        study,
        participant,
        sentence_id,
        CASE WHEN scope = 'participant' THEN 2 ELSE 5 END AS priority,
        scope,
        'ruled out by ' || variable AS exclusion
    FROM unmet_conditions
    UNION ALL
    SELECT
        candidate_trials.*,
        3 AS priority,
        'participant' AS scope,
        'participant below min_accuracy' AS exclusion
    FROM candidate_trials
    INNER JOIN plans USING (study)
    INNER JOIN participant_accuracy USING (study, participant)
    WHERE participant_accuracy.accuracy < plans.min_accuracy
    UNION ALL
    SELECT
        candidate_trials.*,
        4 AS priority,
        'item' AS scope,
        'item listed in the plan' AS exclusion
    FROM candidate_trials
    INNER JOIN plans USING (study)
    INNER JOIN sentences USING (study, sentence_id)
    WHERE list_contains(plans.items, sentences.item)
    UNION ALL
    SELECT
        answers.study,
        answers.participant,
        questions.sentence_id,
        6 AS priority,
        'trial' AS scope,
        'answered wrongly' AS exclusion
    FROM human_qa_results AS answers
    INNER JOIN plans USING (study)
    INNER JOIN questions USING (question_id)
    WHERE plans.wrong_answers AND NOT coalesce(answers.recorded_correct, answers.lenient_correct)
)

SELECT
    study,
    participant,
    sentence_id,
    exclusion,
    scope,
    priority = 6 AS is_wrong_answer
FROM reasons
QUALIFY row_number() OVER (PARTITION BY study, participant, sentence_id ORDER BY priority, exclusion) = 1
