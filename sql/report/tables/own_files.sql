-- A row is a file that the repo has under sql/, analysis/ or measures/.
--
-- file: Its path in the repo.
-- replaces_built_in: Whether this build used it in place of the built-in file of that name.
CREATE TABLE own_files (
    file VARCHAR NOT NULL,
    replaces_built_in BOOLEAN NOT NULL
);
