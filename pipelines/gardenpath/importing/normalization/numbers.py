"""Parsing of numbers in any locale's notation."""

import polars as pl

from gardenpath.importing.cells import is_missing
from gardenpath.importing.source_table import SourceTable

# 1,234 may have a decimal separator or a thousands separator.
AMBIGUOUS_NUMBER = r"^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"


def parse_values(table: SourceTable, rows: pl.DataFrame, decimal: str | None) -> pl.DataFrame:
    """Parse `value` as a number, or null if it is missing. Infer the separator if `decimal` is None."""
    value = pl.col("value")
    if not rows["value"].str.contains("[^0-9]").any():
        return rows.with_columns(value.cast(pl.Float64, strict=False))
    without_unit = value.str.replace_all(r"(?i)\s*ms$", "").str.replace("−", "-", literal=True)
    rows, text = rows.with_columns(_text=pl.when(~is_missing(value)).then(without_unit)), pl.col("_text")
    number = text.cast(pl.Float64, strict=False)
    if rows["_text"].str.contains("[^0-9]").any():
        decimal = decimal or _infer_decimal_separator(table, rows, text)
        separator = f"[{'.' if decimal == ',' else ','}'’ \u00a0\u202f]"
        is_grouped = text.str.contains(
            rf"^[-+]?[1-9][0-9]{{0,2}}({separator}[0-9]{{3}})+([{decimal}][0-9]*)?$"
        )
        digits = pl.when(is_grouped).then(text.str.replace_all(separator, "")).otherwise(text)
        number = digits.str.replace(decimal, ".", literal=True).cast(pl.Float64, strict=False)
    table.reject_rows(
        rows, text.is_not_null() & ~number.is_finite().fill_null(False), "{value} is not a number"
    )
    return rows.with_columns(value=number).drop("_text")


def _infer_decimal_separator(table: SourceTable, rows: pl.DataFrame, text: pl.Expr) -> str:
    texts = rows.select(text).to_series().drop_nulls()
    unambiguous_texts = texts.filter(~texts.str.contains(AMBIGUOUS_NUMBER))
    separators = unambiguous_texts.str.extract(r"([.,])[0-9]*(?:[eE][-+]?[0-9]+)?$").drop_nulls().unique()
    if len(separators):
        return "." if "." in separators else ","
    # Values that all have three decimals are common, but 1.234 among three-digit integers is suspicious.
    suspicious_pattern = r",|^[0-9]{1,2}\." if texts.str.contains(r"^[0-9]{3}$").any() else ","
    message = "{value} may have a decimal separator or a thousands separator; pass --decimal . or --decimal ,"
    table.reject_rows(
        rows, text.str.contains(AMBIGUOUS_NUMBER) & text.str.contains(suspicious_pattern), message
    )
    return "."
