"""The results of a step, as shards. A shard holds every table for a set of keys, and is added atomically."""

import os
import shutil
import sys
import zlib
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel

from gardenpath.atomic import replace_atomically
from gardenpath.errors import GardenpathError
from gardenpath.store.keys import compute_digest

SHARD_INDEX_FILE = "shard.json"
CHECKSUM_BLOCK_BYTES = 2**20

type Tables = dict[str, pl.DataFrame]


class Provenance(BaseModel):
    """How a model or a parser was run."""

    precision: str
    device: str
    start_token: str | None
    path: str | None = None
    library_versions: dict[str, str]
    is_parser: bool = False


class ShardIndex(BaseModel):
    """The content of shard.json."""

    keys: list[str]
    tables: list[str]
    provenance: Provenance | None
    # CRC-32 by table name. Optional in format 1.
    checksums: dict[str, int] = {}


class Results:
    """Shards in memory, for one call of the Python API. `cache_key` identifies the step and its settings."""

    def __init__(self, cache_key: str) -> None:
        self.cache_key = cache_key
        self.shard_by_key: dict[str, Any] = {}
        self._shards: list[Tables] = []

    def has_keys(self, keys: pl.Series) -> bool:
        return all(key in self.shard_by_key for key in keys)

    def add_shard(self, keys: list[str], tables: Tables, provenance: Provenance | None) -> None:
        """Add `tables` as the shard for `keys`."""
        self.shard_by_key |= dict.fromkeys(keys, len(self._shards))
        self._shards.append(tables)

    def read_table(self, table: str, keys: pl.Series, predicate: pl.Expr | None = None) -> pl.DataFrame:
        """Return the rows of `table` that belong to `keys` and satisfy `predicate`."""
        rows = pl.concat(
            self._scan_table(shard, table).filter(pl.col("key").is_in(shard_keys))
            for shard, shard_keys in self._group_by_shard(keys).items()
        )
        return (rows if predicate is None else rows.filter(predicate)).collect()

    def _scan_table(self, shard: Any, table: str) -> pl.LazyFrame:
        return self._shards[shard][table].lazy()

    def _group_by_shard(self, keys: pl.Series) -> dict[Any, list[str]]:
        keys_by_shard: dict[Any, list[str]] = {}
        for key in keys.unique(maintain_order=True):
            keys_by_shard.setdefault(self.shard_by_key[key], []).append(key)
        return keys_by_shard


class StoredResults(Results):
    """Shards of Parquet files in `directory`. Opening them deletes any that is corrupt.

    A shard is written in `staging_directory`, which must be outside the stage's output, and then renamed.
    """

    def __init__(self, directory: Path, staging_directory: Path) -> None:
        super().__init__(directory.name)
        self.directory = directory.absolute()
        self._staging_directory = staging_directory
        for shard in sorted(path.name for path in self.directory.glob("*/")):
            if index := self._read_verified_index(shard):
                self.shard_by_key |= dict.fromkeys(index.keys, shard)
            else:
                print(f"{directory / shard} is damaged, so its results will be recomputed", file=sys.stderr)
                shutil.rmtree(self.directory / shard)

    def add_shard(self, keys: list[str], tables: Tables, provenance: Provenance | None) -> None:
        self._staging_directory.mkdir(parents=True, exist_ok=True)
        self.directory.mkdir(parents=True, exist_ok=True)
        shard = compute_digest(keys)
        try:
            with replace_atomically(self.directory / shard, self._staging_directory) as temporary_path:
                _write_shard(temporary_path, keys, tables, provenance)
        except pl.exceptions.ComputeError as error:  # Polars raises this when the disk is full.
            raise GardenpathError(f"{self._staging_directory} can't be written: {error}") from error
        self.shard_by_key |= dict.fromkeys(keys, shard)

    def list_tables(self, keys: pl.Series) -> list[str]:
        """List the names of the tables that are stored for `keys`."""
        return next((self._read_index(shard).tables for shard in self._group_by_shard(keys)), [])

    def count_stored_bytes(self, table: str, keys: pl.Series) -> int:
        """Return the total size of `table` in the shards that contain any of `keys`."""
        return sum(self._get_table_path(shard, table).stat().st_size for shard in self._group_by_shard(keys))

    def list_provenances(self, keys: pl.Series) -> list[Provenance]:
        """List the provenance of each shard that contains any of `keys` and records one."""
        indexes = map(self._read_index, self._group_by_shard(keys))
        return [index.provenance for index in indexes if index.provenance]

    def _scan_table(self, shard: str, table: str) -> pl.LazyFrame:
        return pl.scan_parquet(self._get_table_path(shard, table), glob=False)

    def _get_table_path(self, shard: str, table: str) -> Path:
        return self.directory / shard / f"{table}.parquet"

    def _read_index(self, shard: str) -> ShardIndex:
        return ShardIndex.model_validate_json((self.directory / shard / SHARD_INDEX_FILE).read_bytes())

    def _read_verified_index(self, shard: str) -> ShardIndex | None:
        """Return the index of `shard`, or None if any of its files is missing or corrupt."""
        try:
            index = self._read_index(shard)
            for table in index.tables:
                if table not in index.checksums:
                    self._scan_table(shard, table).collect()
                elif _compute_checksum(self._get_table_path(shard, table)) != index.checksums[table]:
                    return None
        except PermissionError:
            raise
        except OSError, ValueError, pl.exceptions.PolarsError, pl.exceptions.PanicException:
            return None
        return index


def _write_shard(directory: Path, keys: list[str], tables: Tables, provenance: Provenance | None) -> None:
    """Create `directory` with the shard's tables and index, and flush them to disk."""
    directory.mkdir()
    checksums = {}
    for name, rows in tables.items():
        table_path = directory / f"{name}.parquet"
        _write_table(rows, table_path)
        checksums[name] = _compute_checksum(table_path)
    index = ShardIndex(keys=keys, tables=list(tables), provenance=provenance, checksums=checksums)
    (directory / SHARD_INDEX_FILE).write_text(index.model_dump_json(), encoding="utf-8")
    for path in directory.iterdir():
        with path.open("r+b") as file:
            os.fsync(file.fileno())


def _write_table(rows: pl.DataFrame, path: Path) -> None:
    if "vector" in rows.columns:
        # One row group per layer lets a probe read a single layer. Vectors don't compress.
        rows.write_parquet(
            path, row_group_size=len(rows) // rows["layer"].n_unique(), compression="uncompressed"
        )
    else:
        rows.write_parquet(path)


def _compute_checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(CHECKSUM_BLOCK_BYTES):
            checksum = zlib.crc32(block, checksum)
    return checksum
