-- A row is a column of a table or view, with its comment and its relation's. The main relations come first.
WITH relations AS (
    SELECT
        table_name,
        comment AS summary
    FROM duckdb_tables()
    WHERE NOT internal
    UNION ALL
    SELECT
        view_name AS table_name,
        comment AS summary
    FROM duckdb_views()
    WHERE NOT internal
)

SELECT
    coalesce(main_relations.topic, 'The others') AS topic,
    relations.table_name AS relation,
    relations.summary,
    columns.column_name,
    columns.data_type,
    columns.comment
FROM relations
INNER JOIN duckdb_columns() AS columns USING (table_name)
LEFT JOIN main_relations ON relations.table_name = main_relations.relation
WHERE NOT columns.internal
ORDER BY main_relations.position, relations.table_name, columns.column_index
