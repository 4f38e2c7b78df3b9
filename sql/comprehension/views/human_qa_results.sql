-- A row is a participant's answer to a question, scored as the models' answers are.
-- The source's own score stands in where it kept no answer, and for yes/no questions, whose keys vary.
--
-- answer: What the participant typed or chose.
-- correct: Whether the answer is right by the strict rule.
-- lenient_correct: Whether it is right by the lenient rule.
-- recorded_correct: The source's own scoring.
WITH answers AS (
    SELECT
        human_answers.*,
        questions.sentence_id,
        questions.kind AS question_kind,
        questions.question_type,
        questions.question,
        CASE
            WHEN human_answers.answer IS NULL OR questions.kind = 'yes_no' THEN human_answers.recorded_correct
        END AS fallback_score
    FROM human_answers
    INNER JOIN questions ON human_answers.question_id = questions.question_id
)

SELECT
    answers.study,
    answers.participant,
    sentences.item,
    sentences.condition,
    sentences.sentence,
    answers.question_id,
    answers.question_kind,
    answers.question_type,
    answers.question,
    answers.answer,
    coalesce(answers.fallback_score, scores.strict_correct) AS correct,
    coalesce(answers.fallback_score, scores.lenient_correct) AS lenient_correct,
    answers.recorded_correct,
    CASE WHEN answers.fallback_score IS NOT TRUE THEN scores.error_type END AS error_type
FROM answers
INNER JOIN sentences ON answers.sentence_id = sentences.sentence_id
LEFT JOIN answer_scores AS scores
    ON answers.question_id = scores.question_id AND coalesce(answers.answer, '') = scores.answer
