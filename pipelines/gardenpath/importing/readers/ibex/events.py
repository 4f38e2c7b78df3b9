"""Parsing of Ibex rows into events, which have the same columns whatever their layout."""

from dataclasses import replace

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.readers.ibex.lines import Layout, split_by_layout, unescape_text
from gardenpath.importing.schema import WORD_SCORE
from gardenpath.studies.table_files import ROW_NUMBER, Table, normalize_header

FIXED_COUNT = len(ibex.FIXED_COLUMNS)
# Maps an element type to the parameter under which it logs a choice.
CHOICE_PARAMETERS = {"Selector": "Selection", "Scale": "Choice", "Key": "PressedKey", "DropDown": "Selected"}
CHOICE_PARAMETERS |= {"TextInput": "Final"}
IGNORED_KEYS = ("", "comments", "newline", "alternative", "total_time_to_correct_answer")


def parse_results(text: str, source: str) -> Table:
    lines_by_layout, notes = split_by_layout(text, source)
    events = parse_events(lines_by_layout, source)
    return (
        replace(events, skipped_row_counts={f"of notes, such as {notes[0]!r}": len(notes)})
        if notes
        else events
    )


def parse_events(lines_by_layout: dict[Layout, pl.DataFrame], source: str) -> Table:
    """Return all rows in file order. The table's headers are the columns that the experiment logged."""
    if not lines_by_layout:
        raise GardenpathError(f"{source}: the results file has no rows")
    headers: dict[str, str] = {}
    frames = [_parse_lines(lines, layout, headers, source) for layout, lines in lines_by_layout.items()]
    rows = pl.concat(frames, how="diagonal")
    rows = rows.drop(ibex.LINE_INDEX)[rows[ibex.LINE_INDEX].arg_sort()]
    optional_keys = (*ibex.PENN_COLUMNS, *ibex.CONTROLLER_COLUMNS.values(), WORD_SCORE, *headers)
    return Table(source, rows.with_columns(get_text(rows, key).alias(key) for key in optional_keys), headers)


def _parse_lines(lines: pl.DataFrame, layout: Layout, headers: dict[str, str], source: str) -> pl.DataFrame:
    """Parse `lines`, which have one `layout`, and add its logged columns to `headers`."""
    keys = [normalize_header(name) for name in layout]
    eighth_key = keys[FIXED_COUNT] if len(keys) > FIXED_COUNT else ""
    is_penn = eighth_key == "pennelementtype"
    builtin_indices, logged_indices = _locate_columns(keys, eighth_key, is_penn)
    headers.update({key: layout[index] for key, index in reversed(logged_indices.items())})

    *cells, excess = lines[ibex.LINE].str.splitn(",", len(keys) + 1).struct.unnest()
    is_padded = lines[ibex.LINE].str.contains(r"\s,|,\s|\s$").any()
    columns = {
        key: (cells[index].str.strip_chars() if is_padded else cells[index]).fill_null("")
        for key, index in (builtin_indices | logged_indices).items()
    }
    rows = lines.select(ibex.LINE_INDEX, ROW_NUMBER, **columns)
    for key in (ibex.PARAMETER, ibex.VALUE, ibex.LABEL, ibex.SENTENCE, *logged_indices):
        if key in rows.columns:
            escaped_cells = rows[key].filter(rows[key].str.contains("%", literal=True)).unique()
            replacements = {cell: unescape_text(cell).strip() for cell in escaped_cells}
            if key in logged_indices:
                replacements |= {null: "" for null in ("NULL", "undefined") if null in rows[key]}
            if replacements:
                rows = rows.with_columns(pl.col(key).replace(replacements))
    rows = rows.with_columns(_classify_events(rows, eighth_key, is_penn).alias(ibex.EVENT_KIND))

    has_wrong_width = cells[-1].is_null() | excess.str.contains("[^,]").fill_null(False)
    # A row that is truncated before its type may have been a reading or a response.
    is_truncated = cells[: FIXED_COUNT + is_penn + 1][-1].is_null()
    is_required = rows[ibex.EVENT_KIND].is_in(["reading", "question", "choice"]) | is_truncated
    if (invalid_lines := lines.filter(is_required & has_wrong_width)).height:
        row_number, line = invalid_lines.select(ROW_NUMBER, ibex.LINE).row(0)
        raise GardenpathError(
            f"{source}, row {row_number}: {line.count(',') + 1} cells, but the preceding comments name "
            f"{len(keys)} columns"
        )
    if len(row_numbers := rows[ROW_NUMBER].filter(~rows[ibex.TIME].str.contains(r"^[0-9][0-9.,eE+]*$"))):
        raise GardenpathError(f"{source}, row {row_numbers[0]}: the row doesn't start with a submission time")
    return rows


def _locate_columns(keys: list[str], eighth_key: str, is_penn: bool) -> tuple[dict[str, int], dict[str, int]]:
    """Return the indices in `keys` of Ibex's built-in columns, and of those that the experiment logged."""
    leading_columns = (*ibex.FIXED_COLUMNS, *(ibex.PENN_COLUMNS if is_penn else (ibex.PARAMETER, ibex.VALUE)))
    builtin_indices = dict(zip(leading_columns, range(len(keys)), strict=False))
    logged_indices = {}
    # A controller's columns follow the logged ones, so of two with one name the later is the controller's.
    for index in reversed(range(len(builtin_indices), len(keys))):
        key = keys[index]
        column = next(
            (name for prefix, name in ibex.CONTROLLER_COLUMNS.items() if key.startswith(prefix)), None
        )
        if key == "correct" and keys[index - 1].startswith("word_on"):
            column = WORD_SCORE
        if column and column not in builtin_indices:
            builtin_indices[column] = index
        elif is_penn and key not in IGNORED_KEYS:
            logged_indices[key] = index
    if eighth_key.startswith("sentence_or"):
        builtin_indices[ibex.SENTENCE] = FIXED_COUNT
    return builtin_indices, logged_indices


def _classify_events(rows: pl.DataFrame, eighth_key: str, is_penn: bool) -> pl.Expr:
    """Return the EVENT_KIND of `rows`, which have one layout."""
    kind = pl.lit(
        "field" if eighth_key == "field_name" else "shown" if eighth_key.startswith("sentence_or") else ""
    )
    is_controller = pl.lit(True)
    if is_penn:
        element_type, parameter = get_text(rows, ibex.ELEMENT_TYPE), get_text(rows, ibex.PARAMETER)
        is_controller = element_type.str.starts_with("Controller-")
        is_choice = element_type.replace_strict(CHOICE_PARAMETERS, default=None) == parameter
        is_choice |= (element_type == pl.lit("Key")) & (parameter == pl.lit("Key"))
        is_form = element_type.is_in(["Html", "Controller-Form"])
        kind = pl.when(is_choice).then(pl.lit("choice")).when(is_form).then(pl.lit("field")).otherwise(kind)
    if ibex.READING_TIME in rows.columns and (is_penn or eighth_key == "word_number"):
        return pl.when(is_controller).then(pl.lit("reading")).otherwise(kind)
    if ibex.SCORE in rows.columns:
        return pl.when(is_controller).then(pl.lit("question")).otherwise(kind)
    return kind
