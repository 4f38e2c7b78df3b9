-- A row is a parser's accuracy on the complete sentences of one condition.
SELECT
    study,
    parser,
    condition,
    n_sentences AS sentences,
    n_verb_found AS verb_found,
    n_resolved AS with_its_subject,
    accuracy
FROM parser_accuracy
ORDER BY ALL
