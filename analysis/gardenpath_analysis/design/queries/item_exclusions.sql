-- A row counts the items that are excluded for one reason.
SELECT
    excluded_trials.exclusion,
    count(DISTINCT sentences.item) AS item_count
FROM excluded_trials
INNER JOIN sentences USING (study, sentence_id)
WHERE excluded_trials.study = $study AND excluded_trials.scope = 'item'
GROUP BY excluded_trials.exclusion
ORDER BY excluded_trials.exclusion
