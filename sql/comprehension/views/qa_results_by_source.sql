-- A row is a model's answer to a question, computed here or released by a study's authors.
-- A model that has both is here twice. `qa_results` has it once.
--
-- responder: The model's id, with its entry and revision if it was run in several ways, or with '(authors)'.
-- source: 'run' if the answer was computed here, 'authors' if it was imported.
-- superseded: Whether this is an imported answer to a question that the same model also answered here.
-- answer: The span that the model chose, or Yes or No.
-- correct: Whether the answer is right by the strict rule.
-- lenient_correct: Whether it is right by the lenient rule.
-- recorded_correct: The authors' own scoring of an imported answer.
-- p_correct: For a yes/no question, the probability of the right answer, from `p_yes`.
WITH runs AS (
    SELECT
        entry,
        model,
        revision,
        question_id,
        answer,
        NULL::DOUBLE AS p_yes
    FROM model_answers
    UNION ALL
    SELECT
        entry,
        model,
        revision,
        question_id,
        CASE WHEN p_yes > 0.5 THEN 'Yes' ELSE 'No' END AS answer,
        p_yes
    FROM yes_no_answers
),

run_questions AS (
    SELECT DISTINCT
        model,
        question_id
    FROM runs
),

answers AS (
    SELECT
        *,
        'run' AS source,
        model
        || CASE WHEN count(DISTINCT entry) OVER (PARTITION BY model) > 1 THEN ' (' || entry || ')' ELSE '' END
        || CASE
            WHEN count(DISTINCT revision) OVER (PARTITION BY entry, model) > 1 THEN ' @' || revision ELSE ''
        END
            AS responder,
        FALSE AS superseded
    FROM runs
    UNION ALL BY NAME
    SELECT
        published_answers.*,
        'authors' AS source,
        published_answers.model || ' (authors)' AS responder,
        run_questions.question_id IS NOT NULL AS superseded
    FROM published_answers
    LEFT JOIN run_questions USING (model, question_id)
)

SELECT
    sentences.study,
    answers.responder,
    answers.source,
    answers.superseded,
    answers.entry,
    answers.model,
    answers.revision,
    sentences.item,
    sentences.condition,
    sentences.sentence,
    answers.question_id,
    questions.kind AS question_kind,
    questions.question_type,
    questions.question,
    answers.answer,
    scores.strict_correct AS correct,
    scores.lenient_correct,
    answers.recorded_correct,
    scores.error_type,
    CASE WHEN questions.answers[1] = 'Yes' THEN answers.p_yes ELSE 1 - answers.p_yes END AS p_correct
FROM answers
INNER JOIN questions ON answers.question_id = questions.question_id
INNER JOIN sentences ON questions.sentence_id = sentences.sentence_id
LEFT JOIN answer_scores AS scores
    ON answers.question_id = scores.question_id AND coalesce(answers.answer, '') = scores.answer
