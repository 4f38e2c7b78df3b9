"""Polars expressions that read and parse the text of cells."""

import polars as pl

MISSING_VALUES = ("", "na", "n/a", "nan", "null", "none", ".", "-", "#n/a", "undefined")
BOOLEANS = dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "correct", "c"], True)
BOOLEANS |= dict.fromkeys(["0", "0.0", "false", "f", "no", "n", "incorrect", "wrong", "e", "error"], False)
HTML_ENTITIES = {"&nbsp;": " ", "\u2060": "", "&amp;": "&", "&lt;": "<", "&gt;": ">"}
HTML_ENTITIES |= {"&quot;": '"', "&#39;": "'", "&apos;": "'"}


def get_text(frame: pl.DataFrame, *keys: str) -> pl.Expr:
    """Return the first of the columns `keys` that `frame` has, or else empty text."""
    key = next((key for key in keys if key in frame.columns), None)
    return pl.col(key).fill_null("") if key else pl.repeat("", pl.len())


def get_flag(frame: pl.DataFrame, key: str) -> pl.Expr:
    """Return the boolean column `key`, which is false where it is null or absent."""
    return pl.col(key).fill_null(False) if key in frame.columns else pl.repeat(False, pl.len())


def is_missing(text: pl.Expr) -> pl.Expr:
    """Test a number or optional text for a missing value. In an item, condition or word, NA is a value."""
    return text.is_in([*(spelling for value in MISSING_VALUES for spelling in _list_cases(value)), "NaN"])


def parse_boolean(text: pl.Expr) -> pl.Expr:
    """Parse the spellings in BOOLEANS. Any other text is null."""
    spellings = {spelling: value for word, value in BOOLEANS.items() for spelling in _list_cases(word)}
    return text.replace_strict(spellings, default=None, return_dtype=pl.Boolean)


def parse_integer(text: pl.Expr) -> pl.Expr:
    """Parse a non-negative integer such as 7 or 7.0. Any other text is null."""
    return text.str.extract(r"^([0-9]{1,9})(?:[.,]0+)?$").cast(pl.Int32)


def strip_markup(html: pl.Expr) -> pl.Expr:
    """Convert `html` to the text that a browser displays."""
    text = html.str.replace_all(r"(?i)</?(b|i|u|em|strong|span|font)\b[^<>]*>", "")
    text = text.str.replace_all(r"</?[A-Za-z][^<>]*>", " ")
    return text.str.replace_many(HTML_ENTITIES).str.replace_all(r"\s+", " ").str.strip_chars()


def _list_cases(word: str) -> list[str]:
    return [word, word.upper(), word.title()]
