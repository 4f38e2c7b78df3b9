-- A row counts the experimental trials that are excluded for one reason.
-- total_count is the number that remained after the exclusion of participants and items.
WITH remaining_trials AS (
    SELECT
        excluded_trials.exclusion,
        count(*) OVER () AS total_count
    FROM trial_order
    INNER JOIN sentences USING (study, sentence_id)
    LEFT JOIN excluded_trials USING (study, participant, sentence_id)
    WHERE
        trial_order.study = $study
        AND sentences.kind = 'experimental'
        AND coalesce(excluded_trials.scope, 'trial') = 'trial'
)

SELECT
    exclusion,
    count(*) AS trial_count,
    total_count
FROM remaining_trials
WHERE exclusion IS NOT NULL
GROUP BY exclusion, total_count
ORDER BY exclusion
