"""Reads one sheet of an Excel or OpenDocument workbook."""

import zipfile
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.table_files.decoding import validate_size
from gardenpath.studies.table_files.table import (
    HEADER_SEARCH_ROWS,
    ColumnPredicate,
    Table,
    build_text_table,
    find_header,
    normalize_header,
)


def read_workbook(path: Path, is_expected_column: ColumnPredicate, sheet: str | None) -> Table:
    """Read `sheet`, or by default the first visible sheet with an expected column. A cover sheet has none."""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            validate_size(sum(member.file_size for member in archive.infolist()), path)
    grids, sheet_count = _load_sheets(path, sheet)
    if not grids:
        raise GardenpathError(f"{path}: no table was found in the file")
    headers = {
        name: find_header(grid.head(HEADER_SEARCH_ROWS).rows(), is_expected_column)
        for name, grid in grids.items()
    }
    selected_name = max(headers, key=lambda name: headers[name].expected_column_count > 0)
    grid, header_index = grids[selected_name], headers[selected_name].row_index
    return build_text_table(
        f"{path}, sheet {selected_name}" if sheet_count > 1 else str(path),
        grid.slice(header_index + 1),
        grid.row(header_index),
        header_index + 2,
        is_expected_column,
        other_sheets=tuple(name for name in grids if name != selected_name),
    )


def _load_sheets(path: Path, sheet: str | None) -> tuple[dict[str, pl.DataFrame], int]:
    """Return the non-empty sheets that match `sheet`, by name, and the workbook's total number of sheets."""
    import fastexcel

    try:
        workbook = fastexcel.read_excel(path)
        all_names = workbook.sheet_names
        matching_names = [
            name for name in all_names if sheet is None or normalize_header(name) == normalize_header(sheet)
        ]
        if not matching_names:
            raise GardenpathError(f"{path}: no sheet is named {sheet!r} (found: {', '.join(all_names)})")
        grids = {}
        for name in matching_names:
            worksheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if worksheet.height and (sheet or worksheet.visible == "visible"):
                grids[name] = worksheet.to_polars()
    except fastexcel.FastExcelError as error:
        raise GardenpathError(f"{path}: not a readable workbook ({str(error).splitlines()[0]})") from None
    return grids, len(all_names)
