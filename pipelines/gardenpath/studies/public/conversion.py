"""Constants and Polars expressions that several converters use."""

from pathlib import Path
from typing import Any

import polars as pl

from gardenpath.studies.words import SENTENCE_KEY

AMBIGUITY_LEVELS = ["ambiguous", "unambiguous"]
READING_MEASURES = ["signalling_fraction", "surprisal", "reanalysis"]


def read_raw_csv(path: Path, **options: Any) -> pl.DataFrame:
    """Read a CSV file with every column as text. `options` are passed to `polars.read_csv`."""
    return pl.read_csv(path, infer_schema=False, glob=False, **options)


def collapse_whitespace(column: str) -> pl.Expr:
    """Replace each run of whitespace in `column` with one space, and strip both ends."""
    return pl.col(column).str.replace_all(r"\s+", " ").str.strip_chars()


def unescape_ibex_text(column: str) -> pl.Expr:
    """Decode the commas and newlines that Ibex percent-encodes. A newline becomes a space."""
    return pl.col(column).str.replace_many({"%2c": ",", "%0a": " "}, ascii_case_insensitive=True)


def number_by_first_appearance(values: pl.Expr) -> pl.Expr:
    """Map the distinct `values` to 1, 2, ..., in order of first appearance."""
    return values.replace_strict(values.unique(maintain_order=True), pl.int_range(1, values.n_unique() + 1))


def build_condition_name(*factors: str) -> pl.Expr:
    """Join the levels in the columns `factors`: NP/Z and ambiguous become npz_ambiguous."""
    return pl.concat_str(factors, separator="_").str.replace_all("/", "").str.to_lowercase()


def replace_text_with_key(rows: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """Replace the column `sentence` of `rows` with the item and condition that it has in `sentences`."""
    keys = sentences.select("sentence", *SENTENCE_KEY)
    return rows.join(keys, on="sentence", how="left", maintain_order="left").drop("sentence")
