"""Cache keys: the hashes that identify the inputs of a stored result.

`gardenpath.models` imports this module on machines that have Python 3.12 and no Polars.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import polars as pl


def compute_digest(value: object) -> str:
    """Return the first 20 hexadecimal digits of the SHA-256 of `value`, serialized as JSON."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


def add_keys(rows: pl.DataFrame, columns: Sequence[str]) -> pl.DataFrame:
    """Add the column `key`, which is the digest of each row's values in `columns`."""
    import polars as pl

    return rows.with_columns(
        key=pl.Series([compute_digest(row) for row in rows.select(columns).iter_rows()], dtype=pl.String)
    )


def compute_files_digest(paths: Iterable[Path], root: Path = Path()) -> str:
    """Hash the contents of `paths`, and their names relative to `root`."""
    return compute_digest(
        {path.relative_to(root).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    )
