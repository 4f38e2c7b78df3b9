-- A row is a column of Table 1 of Irwin et al., and the responder whose answers fill it here.
--
-- name: The column: people, bert_base, bert_large, roberta_base or roberta_large.
WITH table_columns (name, model) AS (
    VALUES
        ('people', NULL),
        ('bert_base', 'twmkn9/bert-base-uncased-squad2'),
        ('bert_large', 'Shobhank-iiitdwd/bert-large-uncased-squad2-QA'),
        ('roberta_base', 'deepset/roberta-base-squad2'),
        ('roberta_large', 'deepset/roberta-large-squad2')
)

SELECT
    table_columns.name,
    table_columns.model,
    min(responses.responder) AS responder,
    arg_min(responses.source, responses.responder) AS source
FROM table_columns
INNER JOIN qa_responses AS responses ON table_columns.model IS NOT DISTINCT FROM responses.model
WHERE responses.study = 'irwin2023' AND responses.scoring = 'strict'
GROUP BY ALL
