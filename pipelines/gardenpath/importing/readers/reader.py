"""The interface of a reader, and the file that it receives."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.options import ReaderOptions
from gardenpath.importing.roles import REGION_HEADER, get_role, normalize_name
from gardenpath.importing.source_table import SourceTable, TableProperties
from gardenpath.studies.table_files import (
    R_SUFFIXES,
    WORKBOOK_SUFFIXES,
    Table,
    build_text_table,
    decode_file,
    is_text_file,
    parse_table,
    read_table,
)

NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
SENTENCE = r"^(\S+ ){3,}\S+[.?!]$|^\S{4,}[。？]$"
JSON_RECORDS = re.compile(r'\s*(\{\s*"trials"\s*:\s*)?\[\s*\{')


@dataclass(frozen=True)
class Reader:
    """A file format. `detect` doesn't raise, and `read` returns tables with the columns of schema.py."""

    detect: Callable[[InputFile], bool]
    read: Callable[[InputFile], list[SourceTable]]


@dataclass(frozen=True)
class InputFile:
    """A text file, or one sheet of a binary file. `text` and `encoding` are empty for a binary file."""

    path: Path
    options: ReaderOptions
    text: str = ""
    encoding: str = ""
    sheet: str | None = None

    @property
    def is_binary(self) -> bool:
        return not self.encoding

    @property
    def has_json_records(self) -> bool:
        return bool(JSON_RECORDS.match(self.text[:200]))

    @cached_property
    def table(self) -> Table:
        """The content as a table: a sheet, a JSON list of records, or delimited text."""
        if self.is_binary:
            return read_table(self.path, self._is_expected_header, self.sheet)
        if self.has_json_records:
            return _parse_json_records(self.text, str(self.path))
        return parse_table(self.text, str(self.path), self._is_expected_header)

    @cached_property
    def headers(self) -> dict[str, str]:
        """The headers of `table`, or none if the content is not a valid table."""
        try:
            return self.table.headers
        except GardenpathError:
            return {}

    def create_source_table(self, properties: TableProperties) -> SourceTable:
        """Return `table` with `properties`. Raise if its first row looks like data."""
        headers = list(self.table.headers.values())
        sentences = [header for header in headers if re.search(SENTENCE, header)]
        numbers = [header for header in headers if re.fullmatch(NUMBER, header)]
        expected_count = sum(map(self._is_expected_header, self.table.headers))
        if expected_count < 2 and (sentences or 3 * len(numbers) > len(headers)):
            raise GardenpathError(
                f"{self.table.source}: the file has no header row, as it starts with "
                f"{(sentences or numbers)[0]!r}; add a first row that names the columns, such as item, "
                "condition and sentence"
            )
        return SourceTable.wrap_table(self.table, properties)

    def _is_expected_header(self, key: str) -> bool:
        requested_headers = [*self.options.columns.values(), *self.options.wide, *self.options.regions]
        expected_names = ["ambiguous", "unambiguous", *map(normalize_name, requested_headers)]
        return bool(get_role(key) or REGION_HEADER.fullmatch(key)) or normalize_name(key) in expected_names


def open_file(path: Path, options: ReaderOptions) -> Iterator[InputFile]:
    """Yield the file at `path`, once for each of `options.sheets` if it has sheets."""
    if is_text_file(path):
        text, encoding = decode_file(path)
        yield InputFile(
            path, options, text, encoding.upper() if encoding.startswith(("ascii", "utf")) else encoding
        )
    elif options.sheets and path.suffix.lower() in (*WORKBOOK_SUFFIXES, *R_SUFFIXES):
        yield from (InputFile(path, options, sheet=sheet or None) for sheet in options.sheets)
    else:
        yield InputFile(path, options)


def _parse_json_records(text: str, source: str) -> Table:
    try:
        content = json.loads(text)
        records = content["trials"] if isinstance(content, dict) else content
        headers = list(dict.fromkeys(header for record in records for header in record))
        rows = [[_format_json_value(record.get(header)) for header in headers] for record in records]
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise GardenpathError(f"{source}: not a JSON list of trials ({error})") from None
    frame = pl.DataFrame(rows, schema=dict.fromkeys(headers, pl.String), orient="row")
    return build_text_table(source, frame, headers, 1, lambda key: False)


def _format_json_value(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value, ensure_ascii=False)
