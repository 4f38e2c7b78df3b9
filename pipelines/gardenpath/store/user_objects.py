"""Copies user-defined objects, which are those that no build created, into a rebuilt database."""

import sys
from pathlib import Path
from typing import NamedTuple

import duckdb

from gardenpath.errors import GardenpathError
from gardenpath.store.relations import quote_name, quote_text

CATALOG_QUERY = """
    SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind, table_oid AS object_id
    FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name, 'VIEW', view_oid FROM duckdb_views() WHERE NOT internal
    UNION ALL
    SELECT DISTINCT database_name, schema_name, function_name,
        if(function_type = 'table_macro', 'MACRO TABLE', 'MACRO'), function_oid
    FROM duckdb_functions() WHERE NOT internal
    UNION ALL
    SELECT database_name, schema_name, type_name, 'TYPE', type_oid FROM duckdb_types() WHERE NOT internal
    UNION ALL
    SELECT database_name, schema_name, sequence_name, 'SEQUENCE', sequence_oid FROM duckdb_sequences()
"""


class CatalogObject(NamedTuple):
    schema: str
    name: str
    kind: str

    @property
    def is_relation(self) -> bool:
        return self.kind in ("TABLE", "VIEW")

    @property
    def qualified_name(self) -> str:
        return f"{quote_name(self.schema)}.{quote_name(self.name)}"

    @property
    def namespace_key(self) -> tuple[str, str, bool]:
        """Equal for two objects whose names collide."""
        return self.schema, self.name.lower(), self.is_relation


def copy_user_objects(db: duckdb.DuckDBPyConnection, previous_path: Path) -> None:
    """Copy the user-defined objects of the database at `previous_path` into `db`.

    DuckDB copies the definitions, with their keys, defaults, indexes and comments.
    """
    ((database_name,),) = db.execute("SELECT current_database()").fetchall()
    try:
        db.execute(f"ATTACH {quote_text(str(previous_path))} AS previous (READ_ONLY)")
        built_relations = {
            name for (name,) in db.execute("SELECT relation FROM previous.built_relations").fetchall()
        }
    except duckdb.Error as error:
        raise GardenpathError(
            f"{previous_path} can't be read to copy its user-defined tables ({str(error).splitlines()[0]}); "
            "close the program that is writing to it, or move the file"
        ) from error
    db.execute("ATTACH ':memory:' AS user_definitions")
    db.execute("COPY FROM DATABASE previous TO user_definitions (SCHEMA)")
    new_keys = {entry.namespace_key for entry in _list_objects(db, database_name)}
    user_objects = []
    # Newest first, so that an object is dropped before its dependencies.
    for entry in reversed(_list_objects(db, "user_definitions")):
        has_collision = entry.namespace_key in new_keys
        is_built_relation = entry.schema == "main" and entry.name in built_relations
        # Only relations are recorded, so a macro, type or sequence is built-in if the new database has it.
        is_built_in = is_built_relation if entry.is_relation else has_collision
        if is_built_in:
            db.execute(f"DROP {entry.kind} user_definitions.{entry.qualified_name}")
        elif has_collision:
            raise GardenpathError(
                f"{previous_path} has a user-defined {entry.kind.lower()} named {entry.name}, "
                "and the build now creates a relation with that name; rename yours"
            )
        else:
            user_objects.append(entry)
    db.execute(f"COPY FROM DATABASE user_definitions TO {quote_name(database_name)} (SCHEMA)")
    db.execute("DETACH user_definitions")
    # Oldest first, so that the rows that a foreign key references exist.
    for entry in reversed(user_objects):
        if entry.kind == "TABLE":
            _copy_rows(db, entry)
        elif entry.kind == "VIEW":
            _warn_if_view_is_invalid(db, entry)
    db.execute("DETACH previous")


def _list_objects(db: duckdb.DuckDBPyConnection, database_name: str) -> list[CatalogObject]:
    """List the objects of `database_name` in order of creation."""
    query = (
        f"SELECT schema_name, name, kind FROM ({CATALOG_QUERY}) WHERE database_name = ? ORDER BY object_id"
    )
    return [CatalogObject(*row) for row in db.execute(query, [database_name]).fetchall()]


def _copy_rows(db: duckdb.DuckDBPyConnection, table: CatalogObject) -> None:
    stored_columns = db.execute(
        """SELECT column_name FROM duckdb_columns()
        WHERE database_name = 'previous' AND schema_name = ? AND table_name = ? AND NOT is_generated""",
        [table.schema, table.name],
    ).fetchall()
    select_list = ", ".join(quote_name(column) for (column,) in stored_columns)
    name = table.qualified_name
    db.execute(f"INSERT INTO {name} BY NAME SELECT {select_list} FROM previous.{name}")


def _warn_if_view_is_invalid(db: duckdb.DuckDBPyConnection, view: CatalogObject) -> None:
    try:
        db.execute(f"DESCRIBE FROM {view.qualified_name}")
    except duckdb.Error as error:
        reason = str(error).splitlines()[0]
        print(f"Your view {view.name} was copied, but is no longer valid: {reason}", file=sys.stderr)
