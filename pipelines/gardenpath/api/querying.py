"""The Python form of `gardenpath sql`."""

from pathlib import Path

import polars as pl

from gardenpath.store.query import execute_query


def sql(
    query: str | None = None, repo: str | Path | None = None, database: str | Path | None = None
) -> pl.DataFrame:
    """Run a read-only query.

    Args:
        query: A DuckDB query. With None, the result lists the main tables and views.
        repo: A directory in the analysis repo. The default is the working directory.
        database: A database file to open in place of the repo's. The query can then read no other file.

    Returns:
        The rows. Types that Polars lacks, such as `INTERVAL`, are converted to text.

    Raises:
        GardenpathError: The database does not exist, or `query` is invalid or writes.

    Example:
        gardenpath.sql("FROM reading_effects")
    """
    with execute_query(query, repo, database) as result:
        return result.pl()
