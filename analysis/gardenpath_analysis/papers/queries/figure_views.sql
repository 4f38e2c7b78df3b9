-- A row is a view of computed figures: its name ends in _figures, and it has the columns `figure` and `ours`.
-- The column `basis` is optional.
SELECT columns.table_name
FROM duckdb_columns() AS columns
INNER JOIN duckdb_views() AS views ON columns.table_oid = views.view_oid
WHERE ends_with(columns.table_name, '_figures') AND columns.column_name IN ('figure', 'ours')
GROUP BY columns.table_name
HAVING count(*) = 2
ORDER BY columns.table_name
