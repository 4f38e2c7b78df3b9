"""Read-only access to an analysis repo's database."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from gardenpath.errors import GardenpathError
from gardenpath.layout import DATABASE, find_repo
from gardenpath.store.relations import open_database, quote_name, quote_text

OVERVIEW_QUERY = "SELECT topic, relation, description FROM main_relations ORDER BY position"
EXPLAIN_PREFIX_PATTERN = re.compile(
    r"\A\s*EXPLAIN(\s+ANALY[SZ]E\b|\s*\((?:ANALY[SZ]E|FORMAT)[\w\s,]*\))?", re.IGNORECASE
)
# The DuckDB types that Polars cannot represent.
UNSUPPORTED_TYPE_PATTERN = re.compile(
    r"\b(INTERVAL|BIGNUM|UHUGEINT|BIT|UNION|VARIANT|GEOMETRY|TIME WITH TIME ZONE)\b"
)


def connect(repo: str | Path | None = None, database: str | Path | None = None) -> duckdb.DuckDBPyConnection:
    """Open a read-only DuckDB connection to a repo's database, or to a database file.

    A connection that is opened after a rebuild reads the new results, even while an older one is open.

    Args:
        repo: The analysis repo, or any directory inside it. The default is the working directory.
        database: The path of a `.duckdb` file to open instead, such as one from a colleague. `repo` is then
            ignored, and queries can access neither other files nor the network.

    Returns:
        The connection. `.sql(query).pl()` gives a Polars frame, and `.sql(query).df()` a pandas frame.

    Raises:
        GardenpathError: If `repo` is not in an analysis repo, or if the database does not exist or can't be
            opened.

    Example:
        db = gardenpath.connect()
        sentences = db.sql("FROM sentences WHERE study = 'starter'").pl()
    """
    path = Path(database) if database else find_repo(repo) / DATABASE
    if not path.is_file():
        advice = "" if database else " yet; build it with `gardenpath run`"
        raise GardenpathError(f"there is no file {path}{advice}")
    # DuckDB caches open databases by path, so a direct connection could read the file from before a rebuild.
    db = open_database()
    with _translate_duckdb_errors():
        db.execute(f"ATTACH {quote_text(str(path.absolute()))} AS gardenpath (TYPE duckdb, READ_ONLY)")
        db.execute("USE gardenpath")
        if database:
            # The file's views and macros are untrusted, and could otherwise access files and the network.
            db.execute("SET allow_persistent_secrets = false; SET enable_external_access = false")
            db.execute("SET lock_configuration = true")
    return db


@contextmanager
def execute_query(
    query: str | None, repo: str | Path | None = None, database: str | Path | None = None
) -> Iterator[duckdb.DuckDBPyRelation]:
    """Yield the result of the read-only `query`, or a list of the main relations if `query` is None."""
    with connect(repo, database) as db, _translate_duckdb_errors():
        query = OVERVIEW_QUERY if query is None else query
        # This raises any syntax error, which `_validate_read_only` would misreport as a write.
        db.extract_statements(query)
        if not (statements := _split_statements(query)):
            raise GardenpathError("the query is empty")
        for statement in statements:
            _validate_read_only(db, statement)
        # Materializing raises any execution error inside this block.
        yield _make_polars_compatible(db.sql(query)).materialize()


def _split_statements(query: str) -> list[str]:
    """Split `query` into its verbatim statements. DuckDB's splitter would rewrite a PIVOT as several."""
    query_bytes = query.encode()
    statements = []
    start = None
    for offset, token_type in duckdb.tokenize(query):
        if token_type == duckdb.token_type.comment:
            continue
        is_terminator = query_bytes[offset : offset + 1] == b";"
        if start is None and not is_terminator:
            start = offset
        elif start is not None and is_terminator:
            statements.append(query_bytes[start:offset].decode())
            start = None
    if start is not None:
        statements.append(query_bytes[start:].decode())
    return statements


def _validate_read_only(db: duckdb.DuckDBPyConnection, statement: str) -> None:
    """Raise an error unless `statement` is valid as a subquery, which makes it read-only."""
    # EXPLAIN ANALYZE executes its statement, so that statement is the one to validate.
    subquery = f"FROM (\n{EXPLAIN_PREFIX_PATTERN.sub('', statement)}\n)"
    try:
        db.extract_statements(subquery)
    except duckdb.ParserException as error:
        raise GardenpathError(
            "queries only read; to define a view, save it as a file in sql/views/"
        ) from error
    # Binding rejects a statement that writes from inside a WITH clause.
    db.sql(subquery)


def _make_polars_compatible(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """Give the columns of `result` unique names, and cast the types that Polars lacks to text."""
    if len(set(result.columns)) < len(result.columns):
        # A projection appends a number to each duplicate name.
        result = result.project("*")
    casts = [
        f"{name}::VARCHAR AS {name}"
        for name, column_type in zip(map(quote_name, result.columns), result.types, strict=True)
        if UNSUPPORTED_TYPE_PATTERN.search(str(column_type))
    ]
    return result.project(f"* REPLACE ({', '.join(casts)})") if casts else result


@contextmanager
def _translate_duckdb_errors() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise GardenpathError(" ".join(str(error).partition("\n\n")[0].split())) from error
