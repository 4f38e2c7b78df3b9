-- A row is a participant's accuracy on comprehension questions, which `min_accuracy` is compared with.
-- It counts the fillers' questions if there were any, since garden paths mislead careful readers too.
--
-- n_answers: The number of answers counted.
-- accuracy: The share that were right, by the source's own scoring or else by the lenient rule.
WITH answers AS (
    SELECT
        results.study,
        results.participant,
        sentences.kind,
        coalesce(results.recorded_correct, results.lenient_correct) AS correct
    FROM human_qa_results AS results
    INNER JOIN sentences USING (study, item, condition)
    WHERE sentences.kind != 'practice'
)

SELECT
    study,
    participant,
    count(*) AS n_answers,
    avg(correct::INTEGER) AS accuracy
FROM answers
WHERE correct IS NOT NULL
GROUP BY study, participant, kind
QUALIFY row_number() OVER (PARTITION BY study, participant ORDER BY kind = 'filler' DESC) = 1
