-- A row is a trial that a variable rules out, under the plan's `keep_if` or `drop_if`.
-- A trial without a value fails `keep_if`, and passes `drop_if`.
--
-- participant: The participant's number within the study. NULL for a sentence's mean.
-- variable: The kept variable, or trial for the order of trials.
-- scope: What the variable is a property of: participant, item or trial.
WITH rules AS (
    SELECT
        studies.study,
        conditions.key AS variable,
        kinds.name = 'keep_if' AS is_keep_rule,
        lower(conditions.value -> 'values')::JSON::VARCHAR[] AS text_values,
        try_cast(conditions.value -> 'values' AS DOUBLE[]) AS numeric_values,
        (conditions.value ->> 'min')::DOUBLE AS minimum,
        (conditions.value ->> 'max')::DOUBLE AS maximum
    FROM studies
    CROSS JOIN (VALUES ('keep_if'), ('drop_if')) AS kinds (name)
    CROSS JOIN json_each(studies.analysis -> 'exclusions' -> kinds.name) AS conditions
),

variable_scopes AS (
    SELECT DISTINCT
        study,
        variable,
        varies_by
    FROM variables
),

candidate_trials AS (
    SELECT * FROM trial_order
    UNION ALL BY NAME
    SELECT
        study,
        sentence_id
    FROM sentences
),

trial_rules AS (
    SELECT
        rules.*,
        candidate_trials.* EXCLUDE (study),  -- noqa: RF02
        coalesce(variable_scopes.varies_by, 'trial') AS variable_scope,
        CASE WHEN variable_scope IN ('participant', 'trial') THEN candidate_trials.participant END
            AS participant_key,
        CASE WHEN variable_scope = 'participant' THEN NULL ELSE sentences.item END AS item_key,
        CASE WHEN variable_scope IN ('sentence', 'trial') THEN candidate_trials.sentence_id END
            AS sentence_key
    FROM rules
    INNER JOIN candidate_trials USING (study)
    INNER JOIN sentences USING (study, sentence_id)
    LEFT JOIN variable_scopes USING (study, variable)
    -- A mean has no participant, and item and sentence variables don't apply to fillers.
    WHERE CASE
        WHEN variable_scope IN ('participant', 'trial') THEN candidate_trials.participant IS NOT NULL
        ELSE sentences.kind = 'experimental'
    END
),

trial_values AS (
    SELECT
        trial_rules.*,
        variables.value,
        CASE WHEN trial_rules.variable = 'trial' THEN trial_rules.trial ELSE variables.number END AS number
    FROM trial_rules
    LEFT JOIN variables
        ON
            trial_rules.study = variables.study
            AND trial_rules.variable = variables.variable
            AND trial_rules.participant_key IS NOT DISTINCT FROM variables.participant
            AND trial_rules.item_key IS NOT DISTINCT FROM variables.item
            AND trial_rules.sentence_key IS NOT DISTINCT FROM variables.sentence_id
)

SELECT
    study,
    participant,
    sentence_id,
    variable,
    CASE WHEN variable_scope = 'sentence' THEN 'trial' ELSE variable_scope END AS scope
FROM trial_values
WHERE
    is_keep_rule != coalesce(
        CASE
            WHEN len(text_values) > 0
                THEN list_contains(text_values, lower(value)) OR list_contains(numeric_values, number)
            ELSE number BETWEEN coalesce(minimum, number) AND coalesce(maximum, number)
        END,
        FALSE
    )
