"""The syntax of Ibex and PCIbex results: ragged rows whose column names are in comments."""

import csv
import functools
import json
import re
import zlib
from collections.abc import Iterator

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.readers.ibex.columns import FIXED_COLUMNS, LINE, LINE_INDEX
from gardenpath.studies.table_files import MAX_COLUMNS, ROW_NUMBER

COLUMN_COMMENT = re.compile(r"\"?#\s*(?:Col\.\s*([0-9]{1,9}):|([0-9]{1,9})\.)\s+(.*)")
GROUPS_COMMENT = re.compile(r"\"?#\s*The lines below this comment are in groups of")
GROUP_LINE_COMMENT = re.compile(r"\"?#\s*Line [0-9]+:")
# Some Ibex versions name the columns from the eighth on in one comment above each row.
SINGLE_LINE_COMMENT = re.compile(r"#\s*\.\.\.First 7\.\.\.(.*)")
FIRST_ROW = re.compile(r"^[0-9]{9,13}[,;\t][0-9a-f]{32}[,;\t]", re.MULTILINE)
FIRST_COMMENT = re.compile(r'^"?#\s*(?:(?:Col\.\s*)?2[.:] .*(?:MD5|hash)|\.\.\.First 7)', re.MULTILINE)
# Only commas and control characters are escaped, so "100%25" and "50%41" are the displayed text.
ESCAPE = re.compile(r"%(2[Cc]|[01][0-9A-Fa-f])")
# A spreadsheet may have saved the file again, with another separator or with quotes around every cell.
RESAVED_ROW = re.compile(r'(?:"[0-9]+"|[0-9]+(?=[;\t]))([,;\t])')
RAW_SUBMISSION = re.compile(r'^\[(?:true|false), ?[^,\[]*, ?\["', re.MULTILINE)

type Layout = tuple[str, ...]  # the column names of a row


class _ColumnOrderError(Exception):
    """Its arguments are the index of a comment in its block, and the column number in that comment."""


def is_results_text(text: str) -> bool:
    head = text[:20_000].lstrip()
    return bool(FIRST_ROW.match(head) or FIRST_COMMENT.search(head) or RAW_SUBMISSION.search(head))


def unescape_text(text: str) -> str:
    return ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def split_by_layout(text: str, source: str) -> tuple[dict[Layout, pl.DataFrame], list[str]]:
    """Return the ROW_NUMBER, LINE_INDEX and LINE of the rows of each layout, and any typed notes."""
    line = pl.col(LINE)
    lines = pl.read_lines(text.encode(), name=LINE)
    if lines.select((line.str.starts_with(" ") | line.str.ends_with(" ")).any()).item():
        lines = lines.select(line.str.strip_chars(" "))
    lines = lines.with_row_index(ROW_NUMBER, 1).filter(line.str.contains(r'[^,;\t"]'))
    is_note = lines[LINE].str.contains(r"^\pL[^,;\t]*$")
    notes, lines = lines[LINE].filter(is_note).to_list(), lines.filter(~is_note)
    is_comment = lines.select(line.str.starts_with("#") | line.str.starts_with('"#')).to_series()
    lines = lines.with_columns(pl.col(ROW_NUMBER).cast(pl.Int64), block=is_comment.rle_id())
    is_raw = line.str.starts_with("[") & line.str.contains(RAW_SUBMISSION.pattern)
    layout_ids: dict[Layout, int] = {}
    rows = _assign_layouts(lines.filter(is_comment), lines.filter(~is_comment, ~is_raw), layout_ids, source)
    if len(row_numbers := rows.filter(pl.col("layout_id").is_null())[ROW_NUMBER]):
        raise GardenpathError(
            f"{source}, row {row_numbers[0]}: no comment names this row's columns; add the results file as "
            "it was downloaded"
        )
    if len(resaved_lines := rows.filter(~line.str.contains("^[0-9]+,"))[LINE]):
        rows = rows.with_columns(line.replace({text: _restore_line(text) for text in resaved_lines}))
    raw_rows = [
        (row_number, layout_ids.setdefault(layout, len(layout_ids)), cells)
        for row_number, submission in lines.filter(is_raw).select(ROW_NUMBER, line).iter_rows()
        for layout, cells in _parse_raw_submission(submission, f"{source}, row {row_number}")
    ]
    if raw_rows:
        rows = pl.concat([rows, pl.DataFrame(raw_rows, rows.schema, orient="row")])
        rows = rows.sort(ROW_NUMBER, maintain_order=True)
    layouts, partitions = list(layout_ids), rows.with_row_index(LINE_INDEX).partition_by("layout_id")
    return {layouts[part["layout_id"][0]]: part.drop("layout_id") for part in partitions}, notes


def _assign_layouts(
    comments: pl.DataFrame, rows: pl.DataFrame, layout_ids: dict[Layout, int], source: str
) -> pl.DataFrame:
    """Return `rows` with the `layout_id` that the preceding comments define. Extend `layout_ids`."""
    blocks = comments.group_by("block", maintain_order=True).agg(pl.col(LINE).str.join("\n"))
    cycle: tuple[Layout, ...] = ((),)  # consecutive rows cycle through these layouts
    cycle_ids: dict[tuple[Layout, ...], int] = {}
    block_cycle_ids: list[int | None] = []
    for block, text in blocks.iter_rows():
        try:
            cycle, has_column_names = _apply_comments(cycle, text)
        except _ColumnOrderError as error:
            index, column_number = error.args
            row_number = comments.filter(block=block)[ROW_NUMBER][index]
            message = f"{source}, row {row_number}: column {column_number} is named out of order"
            raise GardenpathError(message) from None
        block_cycle_ids.append(cycle_ids.setdefault(cycle, len(cycle_ids)) if has_column_names else None)
    steps = [
        (cycle_id, step, layout_ids.setdefault(layout, len(layout_ids)))
        for cycle, cycle_id in cycle_ids.items()
        for step, layout in enumerate(cycle)
        if len(layout) > len(FIXED_COLUMNS)
    ]
    layouts = pl.DataFrame(steps, dict.fromkeys(["cycle_id", "step", "layout_id"], pl.UInt32), orient="row")
    starts = blocks.select(start="block", cycle_id=pl.Series(block_cycle_ids, dtype=pl.UInt32)).drop_nulls()
    cycle_lengths = pl.Series(map(len, cycle_ids), dtype=pl.UInt32)
    starts = starts.with_columns(length=pl.lit(cycle_lengths).gather(pl.col("cycle_id")))
    rows = rows.join_asof(starts, left_on="block", right_on="start").with_row_index("step")
    rows = rows.with_columns((pl.col("step") - pl.col("step").first().over("start")) % pl.col("length"))
    rows = rows.join(layouts, on=["cycle_id", "step"], how="left", maintain_order="left")
    return rows.select(ROW_NUMBER, "layout_id", LINE)


# Files repeat a few blocks of comments many times.
@functools.lru_cache(maxsize=1_000)
def _apply_comments(cycle: tuple[Layout, ...], comments: str) -> tuple[tuple[Layout, ...], bool]:
    """Return the cycle of layouts after the block `comments`, and whether the block names columns."""
    has_column_names = False
    for index, line in enumerate(comments.split("\n")):
        if column := _parse_column_comment(line):
            number, name, is_in_group = column
            if not 1 <= number <= min(len(cycle[-1]) + 1, MAX_COLUMNS):
                raise _ColumnOrderError(index, number)
            # A block replaces the columns from its first number on, and keeps the earlier ones.
            layout = (*cycle[-1][: number - 1], name)
            cycle = (*cycle[:-1], layout) if is_in_group else (layout,)
        elif GROUPS_COMMENT.match(line):
            cycle = ((),)
        elif GROUP_LINE_COMMENT.match(line):
            cycle = (*filter(None, cycle), ())
        elif match := SINGLE_LINE_COMMENT.match(line):
            names = tuple(map(_clean_column_name, re.split(r"(?:--)? \[[0-9]+\] ", match[1])[1:]))
            cycle = (("",) * len(FIXED_COLUMNS) + names,)
        else:
            continue
        has_column_names = True
    return cycle, has_column_names


def _restore_line(line: str) -> str:
    """Convert a line that a spreadsheet saved back to Ibex's syntax."""
    if not (match := RESAVED_ROW.match(line)):
        return line
    return ",".join(cell.replace(",", "%2C") for cell in next(csv.reader([line], delimiter=match[1])))


def _parse_raw_submission(line: str, location: str) -> Iterator[tuple[Layout, str]]:
    """Yield the rows of a JSON line of raw_results. It has no time, and its id identifies only a browser."""
    try:
        _, _, names, rows, browser_id, *_ = json.loads(line)
        checksum = str(zlib.crc32(line.encode()))
        for row in rows:
            cells = ["NULL" if value is None else str(value).replace(",", "%2C") for _, value in row]
            yield ("", "", *(names[index] for index, _ in row)), ",".join([checksum, browser_id, *cells])
    except (ValueError, TypeError, IndexError, RecursionError) as error:
        raise GardenpathError(f"{location}: not a complete submission of raw_results ({error})") from None


@functools.lru_cache(maxsize=1_000)
def _parse_column_comment(comment: str) -> tuple[int, str, bool] | None:
    """Return a column's number and name, and whether it belongs to a group of lines."""
    match = COLUMN_COMMENT.match(comment)
    return (int(match[1] or match[2]), _clean_column_name(match[3]), bool(match[1])) if match else None


def _clean_column_name(text: str) -> str:
    return text.strip().rstrip(',;\t"').removesuffix(".")
