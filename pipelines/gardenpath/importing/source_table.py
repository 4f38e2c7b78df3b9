"""The table that readers return and that the later stages transform."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple, Self

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.report import TableReport
from gardenpath.importing.schema import FILE_INDEX, TRIAL_ID
from gardenpath.studies.cells import format_cell
from gardenpath.studies.table_files import ROW_NUMBER, Table

type TableHook = Callable[[SourceTable, MappingOptions], SourceTable]


class Content(Enum):
    """What the rows of a table describe."""

    ITEMS = auto()
    SENTENCES = auto()  # items that are in the study format already
    PREDICTIONS = auto()
    QUESTIONS = auto()
    PREDICTORS = auto()
    TRIALS = auto()
    NORMS = auto()
    PARTICIPANTS = auto()


@dataclass(frozen=True, eq=False)
class TableProperties:
    """What a reader declares about its tables. The later stages know nothing else about a format."""

    display_name: str
    # The user's SQL sees a file's own rows, so a reader converts them in hooks that run after reshaping:
    # `preprocess` before roles are assigned, and `postprocess` after. The result has one row per reading,
    # response or sentence, and no internal columns other than `schema.READER_COLUMNS`.
    preprocess: TableHook | None = None
    postprocess: TableHook | None = None
    # Set if the rows are in the study format already, and so need no column mapping.
    content: Content | None = None
    # Whether all files of the format are concatenated, even if their columns differ.
    has_session_files: bool = False
    # Whether a file without participant ids is one participant's.
    has_file_per_participant: bool = False
    # Maps further names that SQL may use to internal columns.
    sql_aliases: Mapping[str, str] = field(default_factory=dict)


class SourceFile(NamedTuple):
    name: str
    row_offset: int  # the ROW_NUMBER that precedes the file's first row


@dataclass(frozen=True)
class SourceTable:
    """The rows of one file or of several similar files, with the columns that schema.py declares."""

    frame: pl.DataFrame
    headers: dict[str, str]  # maps a column's key in `frame` to its header in the file
    files: tuple[SourceFile, ...]
    properties: TableProperties
    report: TableReport  # shared by all tables that derive from this one
    content: Content | None = None  # set by column mapping
    default_columns: Mapping[str, str] = field(default_factory=dict)  # the reader's defaults for --column
    replaced_ids: frozenset[str] = field(default=frozenset(), repr=False)  # removed, but still to be redacted
    is_unpivoted: bool = False  # the positions were columns, so the row order is their order
    has_assumed_region: bool = False  # the file has no positions, so times count as the critical region's

    @classmethod
    def wrap_table(cls, table: Table, properties: TableProperties) -> Self:
        dropped_rows = Counter(
            {f"rows {reason}": count for reason, count in table.skipped_row_counts.items()}
        )
        column_uses = dict.fromkeys(table.headers.values(), "")
        report = TableReport(table.source, properties.display_name, column_uses, dropped_rows=dropped_rows)
        frame = table.frame.with_columns(
            pl.col(ROW_NUMBER).cast(pl.Int64), pl.lit(0, pl.Int32).alias(FILE_INDEX)
        )
        return cls(frame, table.headers, (SourceFile(table.source, 0),), properties, report)

    @property
    def name(self) -> str:
        return self.report.name

    @property
    def header_listing(self) -> str:
        return f"(found: {', '.join(self.report.column_uses)})" if self.report.column_uses else ""

    @property
    def is_trial_log(self) -> bool:
        return TRIAL_ID in self.frame.columns

    @property
    def position_role(self) -> str | None:
        return next((role for role in ("word_index", "region") if role in self.headers), None)

    def replace_frame(self, frame: pl.DataFrame, **new_headers: str) -> Self:
        """Return a copy that has `frame`. `new_headers` maps the keys of new columns to their headers."""
        headers = {key: header for key, header in (self.headers | new_headers).items() if key in frame}
        return replace(self, frame=frame, headers=headers)

    def rename_column(self, key: str, new_key: str) -> Self:
        return self.replace_frame(self.frame.rename({key: new_key}), **{new_key: self.headers[key]})

    def mark_used(self, *keys: str, use: str = "") -> None:
        """Report the columns `keys` as having `use`, which defaults to their key. A first use is final."""
        column_uses = self.report.column_uses
        for key in keys:
            if (header := self.headers.get(key)) in column_uses and not column_uses[header]:
                column_uses[header] = use or key

    def drop_rows(self, frame: pl.DataFrame, predicate: pl.Expr, reason: str) -> pl.DataFrame:
        """Remove the rows of `frame` that satisfy `predicate`, and count them under `reason`."""
        mask = frame.select(predicate.fill_null(False)).to_series()
        if not mask.any():
            return frame
        self.report.dropped_rows[reason] += int(mask.sum())
        return frame.filter(~mask)

    def reject_rows(self, frame: pl.DataFrame, is_invalid: pl.Expr, message: str) -> None:
        """Raise for the first invalid row of `frame`. `message` may refer to its cells as {column}."""
        invalid_rows = frame.lazy().filter(is_invalid).sort(ROW_NUMBER).head(1).collect()
        if invalid_rows.height:
            row = invalid_rows.row(0, named=True)
            cells = {key: format_cell(value) for key, value in row.items()}
            raise self.create_error(row[ROW_NUMBER], message.format_map(cells))

    def format_location(self, row_number: int, relative_to: int = 0) -> str:
        """Format a row's file and its number there. Omit the file if it also has the row `relative_to`."""
        file, other_file = (
            next((file for file in reversed(self.files) if file.row_offset < number), None)
            for number in (row_number, relative_to)
        )
        name, row_offset = file or self.files[0]
        location = f"row {row_number - row_offset}"
        return location if file == other_file else f"{name}, {location}"

    def create_error(self, row_number: int, message: str) -> GardenpathError:
        return GardenpathError(f"{self.format_location(row_number)}: {message}".strip())

    def create_duplicate_error(
        self, row_number: int, first_row_number: int, key_name: str
    ) -> GardenpathError:
        """Describe two rows that have the same key, with the columns in which they differ."""
        pair = self.frame.filter(pl.col(ROW_NUMBER).is_in([first_row_number, row_number])).unique(ROW_NUMBER)
        message = f"the same {key_name} as {self.format_location(first_row_number, row_number)}"
        if differing_headers := [header for key, header in self.headers.items() if pair[key].n_unique() > 1]:
            message += f", but a different {', '.join(differing_headers)}"
        message += "; name the column that distinguishes them with --column, or filter rows with --where"
        if "participant" in key_name:
            message += "; for a second attempt at a trial, pass --repeats first"
        return self.create_error(row_number, message)


def concatenate_tables(tables: Sequence[SourceTable], format_description: str) -> SourceTable:
    """Concatenate single-file `tables` that have the same properties. Missing text becomes ""."""
    frames, files, row_offset = [], [], 0
    headers: dict[str, str] = {}
    dropped_rows: Counter[str] = Counter()
    for file_index, table in enumerate(tables):
        frames.append(
            table.frame.with_columns(pl.col(ROW_NUMBER) + row_offset, pl.col(FILE_INDEX) + file_index)
        )
        files.append(SourceFile(table.name, row_offset))
        row_offset += table.frame[ROW_NUMBER][-1]
        headers |= table.headers
        dropped_rows.update(table.report.dropped_rows)
    frame = pl.concat(frames, how="diagonal").with_columns(pl.col(pl.String).fill_null(""))
    name = tables[0].name + (f" and {len(tables) - 1} more" if len(tables) > 1 else "")
    report = TableReport(name, format_description, dict.fromkeys(headers.values(), ""), [], dropped_rows)
    return SourceTable(frame, headers, tuple(files), tables[0].properties, report)
