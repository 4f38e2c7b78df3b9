"""Ibex and PCIbex results that R or a spreadsheet has saved as a table, with one header for all rows."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import polars as pl

from gardenpath.importing.readers.ibex.columns import LINE, LINE_INDEX
from gardenpath.importing.readers.ibex.events import FIXED_COUNT, parse_events
from gardenpath.importing.readers.ibex.lines import Layout
from gardenpath.importing.roles import get_role, normalize_name
from gardenpath.studies.table_files import ROW_NUMBER, Table

# Patterns for the normalized names of the seven fixed columns, and of PennController's five.
LEADING_PATTERNS = (
    "time|.*(rece(iv|pt).*time|time.*rece(iv|pt)).*",
    ".*(md5hash|ipaddress|participantip).*|hash|md5|ip",
    "controller(name)?",
    "(ordernumberof)?item(number)?",
    "(inner)?element(number)?",
    "type|label",
    "(latinsquare)?group",
    *("pennelementtype", "pennelementname", "parameter", "value", "eventtime"),
)
# Maps the prefix of a normalized name to the controller column's name in a results file.
CONTROLLER_NAMES = {
    "wordnumber": "Word number",
    "wordon": "Word on",
    "readingtime": "Reading time",
    "sentenceor": "Sentence (or sentence MD5)",
    "whetherornot": "Whether or not answer was correct",
    "timetaken": "Time taken",
    "fieldname": "Field name",
    "fieldvalue": "Field value",
    "newline": "Newline",
    "comments": "Comments",
}
CLASSIC_COLUMN = re.compile("word|alternative|correct|sentence|question(nullifnone)?|answer|totaltime.*")
# A controller's cells are identified by this order, which a table may not preserve.
COLUMN_ORDER = "wordnumber word$ alternative wordon correct question answer fieldname fieldvalue readingtime "
COLUMN_ORDER += "whetherornot timetaken newline sentence .*"
# If all rows were pasted under DashedSentence's header, these controllers have their cells in its columns.
PASTED_LAYOUTS = {
    "Question": ("Question", "Answer", CONTROLLER_NAMES["whetherornot"], CONTROLLER_NAMES["timetaken"]),
    "Form": (CONTROLLER_NAMES["fieldname"], CONTROLLER_NAMES["fieldvalue"]),
}


def is_saved_results(keys: Collection[str], requested_headers: Iterable[str]) -> bool:
    """Detect Ibex's columns in `keys`. A condition column or a --column for one of them overrides this."""
    if not (leading_keys := _find_leading_columns(keys)):
        return False
    if len(leading_keys) == FIXED_COUNT and "condition" in map(get_role, keys):
        return False
    builtin_names = set(map(normalize_name, [*leading_keys, *_find_controller_columns(keys, leading_keys)]))
    return builtin_names.isdisjoint(map(normalize_name, requested_headers))


def parse_saved_results(table: Table) -> Table:
    leading_keys = _find_leading_columns(table.headers)
    controller_columns = _find_controller_columns(table.headers, leading_keys)
    rows = table.frame.with_row_index(LINE_INDEX).with_columns(
        pl.col(leading_keys[0]).str.replace_all(r"\D", ""),
        # pandas writes integers as floats in a column that has missing values.
        pl.col(*leading_keys[3:], *controller_columns).str.replace(r"^([0-9]+)\.0$", "${1}"),
    )
    if len(leading_keys) > FIXED_COUNT:
        rows = rows.with_columns(pl.col(list(controller_columns)).replace("NA", ""))
    # Rows have one layout if they have the same controller, first non-empty column and element type.
    first_key = pl.coalesce(
        *(pl.when(pl.col(key) != "").then(pl.lit(key)) for key in controller_columns), pl.lit("")
    )
    group_keys = [pl.col(leading_keys[2]), first_key.alias("_first_key"), *leading_keys[FIXED_COUNT:][:1]]
    frames: dict[Layout, list[pl.DataFrame]] = {}
    for (controller, start_key, *_), group in rows.group_by(group_keys, maintain_order=True):
        names = {key: name for key, name in controller_columns.items() if (group[key] != "").any()}
        if (
            controller in PASTED_LAYOUTS
            and controller_columns.get(start_key) == CONTROLLER_NAMES["wordnumber"]
        ):
            keys_in_file_order = [key for key in table.headers if key in controller_columns]
            names = dict(zip(keys_in_file_order, PASTED_LAYOUTS[controller], strict=False))
        cells = pl.col(*leading_keys, *names).str.replace_all(",", "%2C", literal=True)
        lines = group.select(LINE_INDEX, ROW_NUMBER, pl.concat_str(cells, separator=",").alias(LINE))
        frames.setdefault((*map(normalize_name, leading_keys), *names.values()), []).append(lines)
    events = parse_events({layout: pl.concat(parts) for layout, parts in frames.items()}, table.source)
    logged_headers = {
        key: header
        for key, header in table.headers.items()
        if key not in (*leading_keys, *controller_columns)
    }
    frame = events.frame.hstack(table.frame.select(pl.col(list(logged_headers)).replace(["NA", "NULL"], "")))
    return replace(table, frame=frame, headers=events.headers | logged_headers)


def _find_leading_columns(keys: Collection[str]) -> list[str]:
    """Return the seven fixed columns, followed by PennController's five if `keys` has them."""
    matches = [
        next((key for key in keys if re.fullmatch(pattern, normalize_name(key))), "")
        for pattern in LEADING_PATTERNS
    ]
    if all(matches):
        return matches
    fixed_keys, penn_keys = matches[:FIXED_COUNT], matches[FIXED_COUNT:]
    return fixed_keys if all(fixed_keys) and not any(penn_keys[:2]) else []


def _find_controller_columns(keys: Collection[str], leading_keys: list[str]) -> dict[str, str]:
    """Map the keys of controllers' columns to their names in a results file, in COLUMN_ORDER."""
    columns = {}
    for key in sorted(set(keys) - set(leading_keys), key=_get_sort_key):
        name = normalize_name(key)
        if prefix := next((prefix for prefix in CONTROLLER_NAMES if name.startswith(prefix)), None):
            columns[key] = CONTROLLER_NAMES[prefix]
        elif len(leading_keys) == FIXED_COUNT and CLASSIC_COLUMN.fullmatch(name):
            columns[key] = CONTROLLER_NAMES["sentenceor"] if key == "sentence" else key
    return columns


def _get_sort_key(key: str) -> tuple[int, str]:
    patterns = enumerate(COLUMN_ORDER.split())
    return next(index for index, pattern in patterns if re.match(pattern, normalize_name(key))), key
