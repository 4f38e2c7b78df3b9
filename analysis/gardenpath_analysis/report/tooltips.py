"""Builds the text that page/tooltips.js displays for each mark of a chart."""

from collections.abc import Mapping, Sequence

import polars as pl

from gardenpath_analysis.database import Record
from gardenpath_analysis.report.tables import format_columns


def build_tooltips(
    rows: pl.DataFrame,
    key_columns: Sequence[str | None],
    axis_titles: Mapping[str, str],
    value_format: str = "",
) -> pl.Series:
    """Return the column `_tooltip`: for each row, `[heading]` and then `[label, value]` for each column.

    Args:
        rows: The chart's data.
        key_columns: The columns whose values form the heading. None and columns on an axis are skipped.
        axis_titles: Maps each column on an axis to the axis title. The last one is the measured value.
        value_format: The d3-format specifier of the measured value. Only a final "%" has an effect.
    """
    heading_columns = list(dict.fromkeys(name for name in key_columns if name and name not in axis_titles))
    value_column = list(axis_titles)[-1]
    estimate_columns = [name for name in (value_column, "ci_low", "ci_high") if name in rows.columns]
    is_percentage = value_format.endswith("%")
    details = rows.with_columns(pl.col(estimate_columns) * 100) if is_percentage else rows
    leading_columns = list(dict.fromkeys([*axis_titles, *estimate_columns]))
    details = details.select(*leading_columns, pl.exclude(*leading_columns, *heading_columns))
    # The bounds may be standard errors, so the label does not say "95%".
    labels = {**axis_titles, "ci_low": "Interval (%)" if is_percentage else "Interval"}

    tooltips = [[[_format_heading(row, heading_columns)]] for row in rows.iter_rows(named=True)]
    for column in format_columns(details):
        label = labels.get(column.name) or column.header[:1].upper() + column.header[1:]
        suffix = "%" if is_percentage and column.name == value_column else ""
        for lines, cell in zip(tooltips, column.cells, strict=True):
            if cell:
                lines.append([label, cell + suffix])
    return pl.Series("_tooltip", tooltips, dtype=pl.List(pl.List(pl.String)))


def _format_heading(row: Record, columns: Sequence[str]) -> str:
    values = (str(row[name]).replace("_", " ") for name in columns if row[name] is not None)
    return " · ".join(dict.fromkeys(values))
