"""Reads the formats that store typed columns, Parquet and R's, as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.studies.table_files.decoding import MAX_FILE_BYTES
from gardenpath.studies.table_files.table import ColumnPredicate, Table, build_text_table


def read_parquet_table(path: Path, is_expected_column: ColumnPredicate) -> Table:
    with _translate_read_errors(path, "a Parquet table"):
        frame = _cast_to_text(pl.read_parquet(path, glob=False))
    return build_text_table(str(path), frame, frame.columns, 1, is_expected_column)


def read_r_table(path: Path, is_expected_column: ColumnPredicate, sheet: str | None) -> Table:
    """Read the only data frame in `path`, or the one whose name is `sheet`."""
    from gardenpath.studies.rds import parse_data_frames

    with _translate_read_errors(path, "an R table"):
        converters = parse_data_frames(path, MAX_FILE_BYTES)
        if len(converters) == 1:
            source, (convert_frame,) = str(path), converters.values()
        elif sheet and sheet in converters:
            source, convert_frame = f"{path}, sheet {sheet}", converters[sheet]
        else:
            # A workspace's data frames are often versions of one another, so there is no default.
            raise GardenpathError(
                f"{path}: choose a table with --sheet NAME (found: {', '.join(converters)})"
            )
        frame = _cast_to_text(convert_frame())
    return build_text_table(source, frame, frame.columns, 1, is_expected_column)


def _cast_to_text(frame: pl.DataFrame) -> pl.DataFrame:
    # R and pandas store integers as floats: item 1.0 is item 1.
    floats_as_text = pl.selectors.float().fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return frame.with_columns(floats_as_text).cast(pl.String)


@contextmanager
def _translate_read_errors(path: Path, expected_content: str) -> Iterator[None]:
    try:
        yield
    except GardenpathError:
        raise
    except Exception as error:  # The exception type for a corrupt file depends on the library.
        reason = str(error).partition("\n")[0]
        raise GardenpathError(f"{path}: not {expected_content} of text and numbers ({reason})") from None
