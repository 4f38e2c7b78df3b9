-- A row is a sentence of a study, with its item and its cell of the design.
SELECT
    sentence_id AS _sentence,
    item,
    condition AS _condition,
    cell AS _cell
FROM sentences
WHERE study = $study
