-- A row is a question about a sentence, with each model's answer. `people` counts the participants' correct,
-- incorrect and unscored answers, each with its $max_answer_texts most frequent texts.
WITH answer_counts AS (
    SELECT
        question_id,
        lenient_correct AS correct,
        if(question_kind = 'span', lower(trim(coalesce(answer, ''))), NULL) AS answer_text,
        count(*) AS answer_count,
        bool_or(answer IS NOT NULL) AS has_text
    FROM human_qa_results
    GROUP BY question_id, lenient_correct, answer_text
),

verdicts AS (
    SELECT
        question_id,
        correct,
        sum(answer_count)::INTEGER AS total,
        list(
            { 'text': answer_text, 'n': answer_count } ORDER BY answer_count DESC, answer_text ASC
        ) FILTER (WHERE has_text AND answer_text <> '') AS texts
    FROM answer_counts
    GROUP BY ALL
),

participant_answers AS (
    SELECT
        question_id,
        list(
            { 'correct': correct, 'n': total, 'commonest': list_slice(texts, 1, $max_answer_texts) }
            ORDER BY correct DESC
        ) AS verdicts
    FROM verdicts
    GROUP BY ALL
),

responder_answers AS (
    SELECT
        question_id,
        list({ 'who': responder, 'text': answer, 'correct': lenient_correct } ORDER BY responder) AS answers
    FROM qa_results
    GROUP BY ALL
)

SELECT
    questions.sentence_id,
    questions.question,
    questions.answers AS accepted,
    participant_answers.verdicts AS people,
    responder_answers.answers AS models
FROM questions
LEFT JOIN participant_answers USING (question_id)
LEFT JOIN responder_answers USING (question_id)
ORDER BY questions.question_id
