-- A row is a distinct configuration in which a model stage ran.
SELECT DISTINCT
    stage,
    entry,
    model,
    commit,
    precision,
    device,
    parser_precision,
    replace(settings::VARCHAR, ',"', ', "') AS settings
FROM provenance
ORDER BY ALL
