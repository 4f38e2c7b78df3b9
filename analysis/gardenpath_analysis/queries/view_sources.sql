-- A row is a view, with the names of the relations in its FROM clauses. Names of CTEs are among them.
WITH syntax_trees AS (
    SELECT
        view_name,
        json_serialize_sql(regexp_replace(sql, '(?s)^CREATE VIEW .*? AS ', ''))::VARCHAR AS syntax_tree
    FROM duckdb_views()
    WHERE NOT internal
)

SELECT
    lower(view_name) AS view_name,
    regexp_extract_all(lower(syntax_tree), '"table_name":"([^"]+)"', 1) AS sources
FROM syntax_trees
