-- A row is the accuracy of people or a model on one type of question in one condition, by the lenient rule.
-- That is the one rule that is fair to both. `qa_accuracy_by_scoring` has the others too.
SELECT * FROM qa_accuracy_by_scoring
WHERE scoring = 'lenient'
