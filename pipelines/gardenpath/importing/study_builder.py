"""The in-memory study that normalization fills, validation checks and the merge stage writes."""

from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from gardenpath.importing.participant_key import ParticipantKey
from gardenpath.importing.report import ImportReport
from gardenpath.importing.source_table import Content, SourceTable
from gardenpath.studies.format import EXPERIMENTAL, TABLES
from gardenpath.studies.read import read_study
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.studies.write import build_study


class RowBatch(NamedTuple):
    """Imported rows of one study table. Their ROW_NUMBER locates them in `source`."""

    source: SourceTable
    rows: pl.DataFrame


class StudyBuilder:
    """A copy of the stored study, to which rows are added in memory."""

    def __init__(self, directory: Path, source_tables: list[SourceTable], allow_replace: bool) -> None:
        self.directory = directory
        self.source_tables = source_tables
        self.allow_replace = allow_replace
        self.stored_study = read_study(directory) if directory.exists() else build_study(directory, {}, {})
        self.settings: dict[str, Any] = self.stored_study.settings.model_dump(exclude_defaults=True)
        self.tables = dict(self.stored_study.tables)
        self.batches: dict[str, list[RowBatch]] = {name: [] for name in TABLES}
        self.participant_key = ParticipantKey(directory, self.tables)
        self.report = ImportReport()

    @property
    def sentences(self) -> pl.DataFrame:
        return self.tables["sentences"]

    @property
    def experimental_sentences(self) -> pl.DataFrame:
        return self.sentences.filter(EXPERIMENTAL)

    @property
    def factors(self) -> dict[str, list[str]]:
        return self.settings.setdefault("factors", {})

    @property
    def has_item_tables(self) -> bool:
        return any(table.content in (Content.ITEMS, Content.SENTENCES) for table in self.source_tables)

    @property
    def raw_files(self) -> list[Path]:
        """The imported files that contain participant ids."""
        return [
            Path(file.name.partition(", sheet ")[0])
            for table in self.source_tables
            if "participant" in table.headers
            for file in table.files
        ]

    def add_rows(self, table_name: str, source: SourceTable, rows: pl.DataFrame) -> None:
        """Add `rows` to a table. Existing rows are skipped, and changed rows require `allow_replace`."""
        existing_rows, key = self.tables[table_name], get_row_key(table_name)
        rows = rows.select(
            ROW_NUMBER,
            *(
                pl.col(name).cast(dtype) if name in rows.columns else pl.lit(None, dtype).alias(name)
                for name, dtype in existing_rows.schema.items()
            ),
        )
        key_name = ", ".join(column for column in key if rows[column].is_not_null().any())
        # A reading's word only repeats the stimulus.
        compared_columns = [column for column in existing_rows.columns if column != "word"]
        if has_duplicates(rows, key):
            rows = rows.unique(compared_columns, keep="first", maintain_order=True)
            pairs = rows.select(ROW_NUMBER, first=pl.col(ROW_NUMBER).first().over(key))
            duplicates = pairs.filter(~rows.select(pl.struct(key).is_first_distinct()).to_series())
            if duplicates.height:
                row_number, first_row_number = duplicates.row(0)
                raise source.create_duplicate_error(row_number, first_row_number, key_name)
        self.batches[table_name].append(RowBatch(source, rows))

        changed_rows = rows.clear()
        if existing_rows.height:
            rows = rows.join(existing_rows, compared_columns, "anti", nulls_equal=True, maintain_order="left")
            changed_rows = rows.join(existing_rows, key, "semi", nulls_equal=True)
        if not self.allow_replace:
            conflicts = changed_rows
            if table_name == "sentences":
                # A sentence that had no text may always receive one.
                conflicts = changed_rows.join(existing_rows.filter("text_missing"), key, "anti")
            message = f"the study's {table_name} have a different row for this {key_name}"
            source.reject_rows(conflicts, pl.lit(True), f"{message}; pass --replace to overwrite it")
        if changed_rows.height:
            self.report.notes.append(
                f"{source.name}: replaced {changed_rows.height:,} of the study's {table_name}"
            )
        if rows.height:
            self.report.added_row_counts[table_name] += rows.height
            combined = pl.concat([existing_rows, rows.select(existing_rows.columns)])
            if changed_rows.height:
                # A replaced row keeps its index.
                indexed = combined.with_row_index("_index").with_columns(pl.col("_index").min().over(key))
                combined = indexed.unique(key, keep="last").sort("_index").drop("_index")
            self.tables[table_name] = combined

    def select_reworded_sentences(self) -> pl.DataFrame:
        """Return the stored sentences whose text this import changes."""
        stored_sentences = self.stored_study.tables["sentences"]
        return stored_sentences.join(self.sentences, ["item", "condition", "sentence"], "anti")


def get_row_key(table_name: str) -> list[str]:
    """Return a table's key. The format allows repeated answers, but an idempotent import needs a key."""
    return list(TABLES[table_name].key) or ["participant", "item", "condition", "question"]


def has_duplicates(rows: pl.DataFrame, key: list[str]) -> bool:
    """Test for repeated keys by their hashes, which is much faster. A false positive is possible."""
    return rows.select(key).hash_rows().n_unique() < rows.height
