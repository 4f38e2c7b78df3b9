"""Loads the SQL files in each topic's queries/ directory, and those in this one."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import dropwhile
from pathlib import Path

from gardenpath import layout
from gardenpath.store.relations import quote_text

type SqlValue = str | float | bool | Sequence[str] | None

PLACEHOLDER = re.compile(r"\$([a-z_]+)")


def load_query(name: str, /, **values: SqlValue) -> str:
    """Return the query `name`, with each `$placeholder` replaced by the SQL literal of that value.

    The name "design/effects" is the file design/queries/effects.sql, without its opening comment. The result
    needs no parameters, so the report can show it for readers to run.
    """
    return PLACEHOLDER.sub(lambda match: _format_literal(values[match[1]]), _read_query(name))


@cache
def _read_query(name: str) -> str:
    topic, _, stem = name.rpartition("/")
    path = Path(__file__).parents[1] / topic / layout.QUERY_DIRECTORY_NAME / f"{stem}.sql"
    lines = path.read_text(encoding="utf-8").splitlines()
    return "\n".join(dropwhile(lambda line: line.startswith("--"), lines))


def _format_literal(value: SqlValue) -> str:
    if isinstance(value, str):
        return quote_text(value)
    if isinstance(value, Sequence):
        return f"[{', '.join(map(quote_text, value))}]"
    return "NULL" if value is None else str(value)
