"""PsychoPy's data files: a row for each iteration of a loop, and columns named component.property."""

import re

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text, is_missing
from gardenpath.importing.columns import list_unmapped_columns
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.layouts import convert_to_long
from gardenpath.importing.readers.reader import InputFile, Reader
from gardenpath.importing.roles import POSITION_ROLES
from gardenpath.importing.source_table import SourceTable, TableProperties

PROPERTY_HEADER = re.compile(r".+\.(rt|keys|corr|response|thisN)", re.IGNORECASE)
CONTINUE_KEYS = r"^(\[?'?(space|return)'?,? ?\]?)+$"


def _has_property_headers(file: InputFile) -> bool:
    return any(map(PROPERTY_HEADER.fullmatch, file.headers.values()))


def _convert_rows(table: SourceTable, options: MappingOptions) -> SourceTable:
    loop_roles = ("item", "sentence", "word")
    if table.headers.keys() & loop_roles:
        # In some versions, an inner loop's rows don't repeat the outer loop's columns.
        is_outside = pl.all_horizontal(get_text(table.frame, role) == "" for role in loop_roles)
        table = table.replace_frame(table.drop_rows(table.frame, is_outside, "rows outside the trials' loop"))
    table = convert_to_long(table, options)
    if "value" not in table.headers and (time_key := _find_time_column(table)):
        table = convert_to_long(table.rename_column(time_key, "value"), options)
    response_keys = [key for key in _find_property_columns(table, ".keys") if _has_responses(table, key)]
    score_keys = [
        key
        for key in _find_property_columns(table, ".corr")
        if key.removesuffix("corr") + "keys" in response_keys
    ]
    rating_keys = _find_property_columns(table, ".response")
    for role, keys in {"response": response_keys, "correct": score_keys, "rating": rating_keys}.items():
        if len(keys) == 1 and role not in table.headers:
            table = table.rename_column(keys[0], role)
    return table


def _find_time_column(table: SourceTable) -> str | None:
    """Find the times of the component that displays the words, which is the one with the most times."""
    time_keys = _find_property_columns(table, ".rt")
    list_keys = [key for key in time_keys if table.frame[key].str.contains(r"^\[.*,").any()]
    if not time_keys or not (list_keys or table.headers.keys() & {*POSITION_ROLES, "word"}):
        return None
    counts = {
        key: table.frame.select((~is_missing(pl.col(key))).sum()).item() for key in list_keys or time_keys
    }
    candidates = [key for key in counts if counts[key] == max(counts.values())]
    if len(candidates) > 1:
        headers = ", ".join(table.headers[key] for key in candidates)
        raise GardenpathError(
            f"{table.name}: name the reading times with --column value=NAME (found: {headers})"
        )
    return candidates[0]


def _find_property_columns(table: SourceTable, suffix: str) -> list[str]:
    """Return the non-empty unmapped columns whose header ends with `suffix`."""
    keys = [key for key in list_unmapped_columns(table) if table.headers[key].lower().endswith(suffix)]
    return [key for key in keys if not table.frame.select(is_missing(pl.col(key)).all()).item()]


def _has_responses(table: SourceTable, key: str) -> bool:
    pressed_keys = pl.col(key)
    return not table.frame.select(
        (is_missing(pressed_keys) | pressed_keys.str.contains(CONTINUE_KEYS)).all()
    ).item()


PROPERTIES = TableProperties(
    "PsychoPy data", postprocess=_convert_rows, has_session_files=True, has_file_per_participant=True
)
READER = Reader(detect=_has_property_headers, read=lambda file: [file.create_source_table(PROPERTIES)])
