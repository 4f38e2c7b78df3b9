"""Creates the tables and views that .sql files define, with their comments."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

import duckdb

from gardenpath.errors import GardenpathError
from gardenpath.store.relations import quote_name, quote_text

# The header line for `*` describes every column that has no other description.
COLUMN_LINE_PATTERN = re.compile(r"^(\w+|\*): ", re.MULTILINE)


class Schema:
    """The relations that `files` define, in any order. The stem of a file is the name of its relation.

    `glossary` maps column names to descriptions that apply in every relation.
    """

    def __init__(self, files: Sequence[Path], glossary: Mapping[str, str]) -> None:
        self._sources = {path: path.read_text(encoding="utf-8-sig") for path in files}
        self._glossary = glossary
        self._pending_paths = sorted(files, key=lambda path: path.name)
        self._column_comments: dict[str, dict[str, str]] = {}

    def create_tables(self, db: duckdb.DuckDBPyConnection) -> None:
        """Create the relations in tables/ directories, which the build fills before it creates the others.

        A table with a missing dependency stays pending.
        """
        table_paths = [path for path in self._pending_paths if path.parent.name == "tables"]
        for path, error in self._create_relations(db, table_paths).items():
            if not isinstance(error, duckdb.CatalogException):
                raise GardenpathError(f"{path}: {str(error).splitlines()[0]}")

    def create_pending_relations(self, db: duckdb.DuckDBPyConnection) -> None:
        """Create every relation that is still pending."""
        if failures := self._create_relations(db, self._pending_paths):
            raise GardenpathError(self._describe_root_failure(failures))

    def _create_relations(self, db: duckdb.DuckDBPyConnection, paths: list[Path]) -> dict[Path, duckdb.Error]:
        """Retry `paths` until a pass creates nothing, and return the errors of that pass."""
        while True:
            failures = {}
            for path in paths:
                # The objects of a partly executed file would collide with its next attempt.
                db.begin()
                try:
                    self._create_relation(db, path)
                except duckdb.Error as error:
                    db.rollback()
                    failures[path] = error
                else:
                    db.commit()
                    self._pending_paths = [other for other in self._pending_paths if other != path]
            if len(failures) == len(paths):
                return failures
            paths = list(failures)

    def _create_relation(self, db: duckdb.DuckDBPyConnection, path: Path) -> None:
        source = self._sources[path]
        statements = db.extract_statements(source)
        if len(statements) == 1 and statements[0].type == duckdb.StatementType.SELECT:
            db.execute(f"CREATE VIEW {quote_name(path.stem)} AS\n{source}")
            self._add_comments(db, path, "VIEW")
        else:
            db.execute(source)
            type_query = "SELECT table_type FROM information_schema.tables WHERE table_name = ?"
            for (table_type,) in db.execute(type_query, [path.stem]).fetchall():
                self._add_comments(db, path, "VIEW" if table_type == "VIEW" else "TABLE")

    def _add_comments(self, db: duckdb.DuckDBPyConnection, path: Path, relation_type: str) -> None:
        """Comment a relation and its columns.

        In order of precedence, a column's description comes from the file's header, from the glossary, or
        from the relations that the file reads.
        """
        relation = quote_name(path.stem)
        summary, header_descriptions = _parse_header(self._sources[path])
        descriptions: dict[str, str] = {}
        for identifier in reversed(self._list_identifiers(path)):
            descriptions.update(self._column_comments.get(identifier, {}))
        descriptions.update(self._glossary)
        descriptions.update(header_descriptions)
        comments = {
            column: description
            for column in db.sql(f"FROM {relation}").columns
            if (description := descriptions.get(column, header_descriptions.get("*")))
        }
        self._column_comments[path.stem] = comments
        statements = [f"COMMENT ON {relation_type} {relation} IS {quote_text(summary)}"]
        for column, text in comments.items():
            statements.append(f"COMMENT ON COLUMN {relation}.{quote_name(column)} IS {quote_text(str(text))}")
        db.execute(";".join(statements))

    def _list_identifiers(self, path: Path) -> list[str]:
        """List the lowercase words outside a file's comments, which include the relations that it reads."""
        return re.findall(r"\w+", re.sub(r"--.*", "", self._sources[path]).lower())

    def _describe_root_failure(self, failures: dict[Path, duckdb.Error]) -> str:
        """Describe the first error in `failures` that does not result from another."""
        for path, error in failures.items():
            other_relations = {other.stem.lower() for other in failures if other != path}
            has_failed_dependency = not other_relations.isdisjoint(self._list_identifiers(path))
            if not (isinstance(error, duckdb.CatalogException) and has_failed_dependency):
                return f"{path}: {str(error).splitlines()[0]}"
        return f"{', '.join(map(str, failures))}: these views have a circular dependency"


def _parse_header(source: str) -> tuple[str, dict[str, str]]:
    """Split a file's opening comment into its summary and its `column: description` lines."""
    lines = takewhile(lambda line: line.startswith("--"), source.splitlines())
    header = "\n".join(line[len("-- ") :] for line in lines)
    summary, *fields = (" ".join(part.split()) for part in COLUMN_LINE_PATTERN.split(header))
    return summary, dict(zip(fields[::2], fields[1::2], strict=True))
