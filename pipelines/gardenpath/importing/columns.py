"""Lookups of a table's columns. Each function returns keys of `SourceTable.frame`."""

import re
from collections.abc import Iterable, Sequence

from gardenpath.errors import GardenpathError
from gardenpath.importing.roles import REGION_HEADER, ROLES, normalize_name
from gardenpath.importing.source_table import SourceTable

RANGE_SEPARATOR = ".."


def find_columns(table: SourceTable, names: Iterable[str]) -> list[str]:
    """Return the columns with the headers `names`, or none if any is absent. A..C means A, B and C."""
    # A header may explain its codes in parentheses. The SQL literal 'text' is not the column of that name.
    spellings = (lambda header: normalize_name(header.partition(" (")[0]), normalize_name, str)
    keys = {spell(header): key for spell in spellings for key, header in reversed(table.headers.items())}
    ordered_keys, matches = list(table.headers), []
    for name in names:
        spelling = name if name in keys or name.startswith(("'", "-")) else normalize_name(name)
        is_range = spelling not in keys and RANGE_SEPARATOR in name
        bounds = list(map(normalize_name, name.split(RANGE_SEPARATOR))) if is_range else [spelling]
        if not all(bound and bound in keys for bound in bounds):
            return []
        start, end = (ordered_keys.index(keys[bound]) for bound in (bounds[0], bounds[-1]))
        matches += ordered_keys[start : end + 1]
    return matches


def find_existing_columns(table: SourceTable, names: Iterable[str]) -> list[str]:
    """Return the columns with the headers `names`, skipping any that is absent."""
    return [key for name in names for key in find_columns(table, [name])]


def list_unmapped_columns(table: SourceTable) -> list[str]:
    return [key for key in table.headers if key not in ROLES]


def find_region_columns(table: SourceTable, regions: Sequence[str] = ()) -> list[str]:
    """Return the columns `regions`, or else numbered columns such as R1 and R2, in order."""
    numbered_keys = {int(match[1]): key for key in table.headers if (match := REGION_HEADER.fullmatch(key))}
    ordered_keys = [numbered_keys[number] for number in sorted(numbered_keys)]
    return find_columns(table, regions) or (ordered_keys if len(ordered_keys) > 1 else [])


def find_sentence_columns(table: SourceTable, wide: Sequence[str], regions: Sequence[str]) -> list[str]:
    """Return the columns `wide`, or else the columns whose cells are versions of one sentence."""
    if requested_keys := find_columns(table, wide):
        return requested_keys
    if "sentence" in table.headers or find_region_columns(table, regions):
        return []
    words = {
        key: [set(re.findall(r"\w+", text.casefold())) for text in table.frame[key].head(50)]
        for key in list_unmapped_columns(table)
        if not table.frame[key].str.ends_with("?").all() or "question" not in key
    }

    def is_similar(first: str, second: str) -> bool:
        pairs = [(a, b) for a, b in zip(words[first], words[second], strict=True) if a and b]
        return 2 * sum(len(a & b) >= max(3, len(a | b) / 3) for a, b in pairs) > len(pairs)

    candidates = [key for key in words if not key.startswith("question")]
    return [key for key in candidates if any(is_similar(key, other) for other in candidates if other != key)]


def create_missing_column_error(tables: Iterable[SourceTable], option: str, name: str) -> GardenpathError:
    headers = dict.fromkeys(header for table in tables for header in table.report.column_uses)
    return GardenpathError(f"{option}: no file has a column {name!r} (found: {', '.join(headers)})")
