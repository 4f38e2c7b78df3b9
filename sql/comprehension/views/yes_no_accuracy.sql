-- A row is a model's accuracy on one type of yes/no question in one condition, beside people's.
--
-- contrast_level: The condition's level of the study's contrast factor.
-- n_questions: The number of questions that the model answered.
-- accuracy: The share that it got right, with its bias for yes or no removed if `remove_bias` says so.
-- raw_accuracy: The same without removing the bias.
-- mean_p_correct: The mean probability of the right answer.
-- yes_rate: The share of its answers that are Yes.
-- human_accuracy: People's accuracy in the same cell. NULL if the study has no answers from people.
WITH cells AS (
    SELECT
        results.study,
        results.responder,
        results.model,
        sentences.construction,
        results.condition,
        sentences.contrast_level,
        results.question_type,
        count(*) AS n_questions,
        avg(results.correct::INTEGER) AS accuracy,
        avg(((answers.raw_p_yes > 0.5) = (questions.answers[1] = 'Yes'))::INTEGER) AS raw_accuracy,
        avg(results.p_correct) AS mean_p_correct,
        avg((results.answer = 'Yes')::INTEGER) AS yes_rate
    FROM qa_results AS results
    INNER JOIN yes_no_answers AS answers
        ON
            results.entry = answers.entry
            AND results.revision = answers.revision
            AND results.question_id = answers.question_id
    INNER JOIN questions ON results.question_id = questions.question_id
    INNER JOIN sentences ON questions.sentence_id = sentences.sentence_id
    WHERE sentences.kind = 'experimental'
    GROUP BY ALL
)

SELECT
    cells.*,
    human_cells.accuracy AS human_accuracy
FROM cells
LEFT JOIN qa_accuracy AS human_cells
    ON
        cells.study = human_cells.study
        AND cells.construction = human_cells.construction
        AND cells.condition = human_cells.condition
        AND cells.question_type = human_cells.question_type
        AND human_cells.source = 'people' AND human_cells.question_kind = 'yes_no'
