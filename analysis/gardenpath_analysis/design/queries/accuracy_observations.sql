-- A row is a participant's scored answer to a question on an experimental sentence.
-- Each question type is a separate measure, since a response bias moves them in opposite directions.
WITH excluded_answers AS (
    SELECT * FROM excluded_trials
    WHERE NOT is_wrong_answer
)

SELECT
    'accuracy' || if(count(DISTINCT questions.question_type) OVER () > 1, ', ' || questions.question_type, '')
        AS measure,
    participant,
    sentence_id AS _sentence,
    coalesce(answers.recorded_correct, answers.lenient_correct)::DOUBLE AS _value
FROM human_qa_results AS answers
INNER JOIN questions USING (question_id)
INNER JOIN sentences USING (study, sentence_id)
ANTI JOIN excluded_answers USING (study, participant, sentence_id)
WHERE study = $study AND sentences.kind = 'experimental' AND _value IS NOT NULL
ORDER BY measure, participant, question_id
