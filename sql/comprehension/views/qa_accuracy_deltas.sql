-- A row is a difference in accuracy between two levels of a factor, for a model or for people, by the lenient
-- rule. Types of yes/no question are kept apart, since a leaning to yes moves them in opposite directions.
-- `qa_accuracy_comparisons` has other scorings, differences within a level, and pairs of responders.
SELECT * FROM qa_accuracy_comparisons
WHERE scoring = 'lenient' AND factor <> 'responder' AND within_factor = 'all'
QUALIFY (question_type <> 'all') = (
    question_kind = 'yes_no' AND bool_or(question_type <> 'all') OVER (PARTITION BY study, question_kind)
)
