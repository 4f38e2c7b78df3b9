-- A row is a table or view that the pipeline made. Any other is the user's, and survives a rebuild.
--
-- relation: Its name.
CREATE TABLE built_relations (
    relation VARCHAR NOT NULL
);
