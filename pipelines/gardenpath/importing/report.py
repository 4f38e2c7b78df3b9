"""The diagnostics of an import, and the summary that `add` returns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self


@dataclass
class TableReport:
    """How the columns and rows of one source table were used."""

    name: str
    format_description: str
    column_uses: dict[str, str]  # maps a header to its use, or to "" while it is unused
    details: list[str] = field(default_factory=list)
    dropped_rows: Counter[str] = field(default_factory=Counter)  # row counts by reason

    def format_lines(self) -> list[str]:
        headers_by_use: dict[str, list[str]] = {}
        for header, use in self.column_uses.items():
            headers_by_use.setdefault(use, []).append(header)
        unused_headers = headers_by_use.pop("", [])
        uses = [
            use if headers == [use] else f"{use} = {', '.join(headers)}"
            for use, headers in headers_by_use.items()
        ]
        lines = list(dict.fromkeys(self.details))
        if uses:
            lines.append(f"columns used: {'; '.join(uses)}")
        if unused_headers:
            lines.append(f"columns left out (--keep A,B keeps them): {', '.join(unused_headers)}")
        lines += [f"left out {count:,} {reason}" for reason, count in self.dropped_rows.items() if count]
        return [f"{self.name}: {self.format_description}", *(f"  {line}" for line in lines)]


@dataclass
class ImportReport:
    """The diagnostics of one stage."""

    table_reports: list[TableReport] = field(default_factory=list)
    study_description: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    added_row_counts: Counter[str] = field(default_factory=Counter)  # new or replaced rows by table


@dataclass
class Summary:
    """The result of an import. `added` counts the new or replaced rows of each table."""

    directory: Path
    table_reports: list[TableReport] = field(default_factory=list)
    study_description: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    added: dict[str, int] = field(default_factory=dict)
    is_written: bool = False

    @classmethod
    def combine_reports(cls, directory: Path, reports: Sequence[ImportReport], is_written: bool) -> Self:
        return cls(
            directory,
            [table_report for report in reports for table_report in report.table_reports],
            [line for report in reports for line in report.study_description],
            [note for report in reports for note in report.notes],
            [warning for report in reports for warning in report.warnings],
            dict(sum((report.added_row_counts for report in reports), Counter[str]())),
            is_written,
        )

    def __str__(self) -> str:
        counts = ", ".join(f"{count:,} {table}" for table, count in self.added.items()) or "no new rows"
        lines = [line for table_report in self.table_reports for line in table_report.format_lines()]
        lines += [*self.study_description, *(f"note: {line}" for line in dict.fromkeys(self.notes))]
        lines += [f"warning: {line}" for line in dict.fromkeys(self.warnings)]
        outcome = "Added to" if self.is_written else "Nothing was written. This would add to"
        return "\n".join([*lines, f"{outcome} {self.directory}: {counts}."])
