"""Inference of items and conditions for Ibex results that don't log them."""

import re

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text
from gardenpath.importing.labels import infer_kind
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.source_table import SourceTable

MIN_NUMBERED_LABELS = 8
# Each pattern captures the text before a label's first, second or third number, and that number.
NUMBER_PATTERNS = [
    rf"^((?:\D*[0-9]+){{{index}}}\D{'+' if index else '*'}?)[\W_]?([0-9]+)" for index in range(3)
]


def infer_items_and_conditions(table: SourceTable, rows: pl.DataFrame) -> tuple[pl.Expr, pl.Expr]:
    """Return the item and the condition, which default to the Latin-square group and the label."""
    item = get_text(rows, "item", ibex.GROUP).replace("NULL", "")
    condition = get_text(rows, "condition", ibex.LABEL)
    if "item" in table.headers:
        return item, condition
    # A label may repeat its group's number, as in item14-reduced.
    pairs = rows.select(item=item, label=condition).unique().filter(pl.col("item") != "").rows()
    stems = {
        label: re.sub(rf"[\W_]?(?<![0-9]){re.escape(group)}(?![0-9])", "", label, count=1)
        for group, label in pairs
    }
    if len(pairs) == len(stems) >= MIN_NUMBERED_LABELS and not stems.keys() & stems.values():
        table.report.details.append("conditions are the labels without their group's number")
        return item, condition.replace(stems).str.strip_chars("_-. ")
    sentences = (
        rows.filter(pl.col(ibex.SENTENCE) != "")
        .select(text=ibex.SENTENCE, item=item, label=condition)
        .unique()
    )
    grouped_sentences = sentences.filter(pl.col("item") != "")
    # Some scripts use groups to order their trials, so that a sentence has several.
    if sentences.is_empty() or 0 < grouped_sentences.height < 1.3 * grouped_sentences.n_unique(
        ["text", "label"]
    ):
        return item, condition
    label = pl.col("label")
    non_item_labels = [name for name in sentences["label"] if infer_kind(name)]
    sentences = sentences.unique(["text", "label"]).filter(~label.is_in(non_item_labels))
    numbered_sentences = sentences.filter(label.is_unique(), label.str.contains("[0-9]"))
    if len(numbered_sentences) < max(MIN_NUMBERED_LABELS, len(sentences) / 3):
        return pl.repeat("", pl.len()), condition
    # Each sentence has a unique label, such as rc14_reduced.
    pattern = max(NUMBER_PATTERNS, key=lambda pattern: _score_item_pattern(numbered_sentences, pattern))
    if _score_item_pattern(numbered_sentences, pattern) < 0.5:
        raise GardenpathError(
            f"{table.name}: each sentence has a unique label, such as {numbered_sentences['label'].min()!r}; "
            "specify which parts are the item and the condition, as in "
            "--column \"item=split_part(label, '_', 1)\" and --column \"condition=split_part(label, '_', 2)\""
        )
    table.report.details.append(
        "the number in each label is the item, as sentences with one number are alike"
    )
    stem = condition.str.replace(pattern, "${1}").str.replace(r"([\W_])[\W_]", "${1}").str.strip_chars("_-. ")
    return condition.str.extract(pattern, 2).fill_null(""), stem


def _score_item_pattern(sentences: pl.DataFrame, pattern: str) -> float:
    """Return the mean proportion of same-number sentences that have most of a sentence's words.

    `pattern` extracts the number from a label. A sentence with a unique number scores 0.
    """
    words = pl.col("text").str.to_lowercase().str.extract_all(r"[^\W_]+").list.unique()
    rows = sentences.select("label", words=words, number=pl.col("label").str.extract(pattern, 2))
    pairs = rows.join(rows, on="number").filter(pl.col("label") != pl.col("label_right"))
    shared_count = pl.col("words").list.set_intersection("words_right").list.len()
    scores = pairs.group_by("label").agg(proportion=(2 * shared_count > pl.col("words").list.len()).mean())
    return float(scores["proportion"].sum()) / len(rows)
