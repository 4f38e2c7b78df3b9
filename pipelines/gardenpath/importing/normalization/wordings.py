"""Assignment of trials to items, where one item and condition were displayed in several wordings."""

import itertools
from collections import defaultdict
from operator import itemgetter
from typing import Any

import polars as pl
from rapidfuzz.distance import OSA
from rapidfuzz.fuzz import token_set_ratio

from gardenpath.errors import GardenpathError
from gardenpath.importing.schema import LABELLED_KIND, TRIAL_TYPE
from gardenpath.importing.sentence_text import is_variant, normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER

# The similarity, from 0 to 100, that two conditions of one item must have.
MIN_SIMILARITY = 70

type Row = dict[str, Any]


def resolve_wordings(
    builder: StudyBuilder,
    table: SourceTable,
    types: pl.DataFrame,
    trials: pl.DataFrame,
    other_wording: str | None,
) -> pl.DataFrame:
    """Handle an item that was reworded while the experiment ran. Its most frequent wording is the primary."""
    rows, trial_counts = types.to_dicts(), dict(trials[TRIAL_TYPE].value_counts().rows())
    primary_texts = {(row["item"], row["condition"]): row["sentence"] for row in builder.sentences.to_dicts()}
    rows_by_frequency, variants = sorted(rows, key=lambda row: -trial_counts[row[TRIAL_TYPE]]), []
    for row in rows_by_frequency:
        primary_text = primary_texts.setdefault((row["item"], row["condition"]), row["sentence"])
        if primary_text != row["sentence"] and _is_item(row):
            variants.append((row, primary_text))
    if other_wording == "separate":
        if "condition" not in table.headers and 3 * len(variants) > len(rows):
            raise GardenpathError(
                f"{table.name}: most items have several wordings, which may be their conditions; name that "
                f"column with --column condition=NAME {table.header_listing}"
            )
        reworded_items = {row["item"] for row, _ in variants}
        reworded_rows = [row for row in rows_by_frequency if row["item"] in reworded_items and _is_item(row)]
        _separate_wordings(
            builder, table, reworded_rows, {item for item, _ in primary_texts} - reworded_items
        )
        return pl.DataFrame(rows, schema=types.schema)
    # A difference in many items is the manipulation, and times are valid only for the displayed words.
    allows_typos = 20 * len(variants) <= len(rows) and table.position_role is None
    for row, primary_text in variants:
        is_typo = allows_typos and OSA.distance(row["sentence"], primary_text) < 3
        if is_variant(row["sentence"], primary_text) and (other_wording == "same" or is_typo):
            builder.report.warnings.append(
                f"{_format_assignment(table, row)}, which is mostly {primary_text!r}"
            )
            row["sentence"] = primary_text
    return pl.DataFrame(rows, schema=types.schema)


def _separate_wordings(
    builder: StudyBuilder, table: SourceTable, rows: list[Row], reserved_items: set[str]
) -> None:
    """Assign each row of item N to the one of N, N-2, N-3... whose other conditions are most similar."""
    texts: dict[str, dict[str, str]] = defaultdict(dict)
    for item, condition, text in builder.sentences.select("item", "condition", "sentence").rows():
        texts[item][condition] = text
    for logged_item, group in itertools.groupby(sorted(rows, key=itemgetter("item")), itemgetter("item")):
        wordings = list(group)
        # In some designs an item's conditions share few words, so similarity is uninformative.
        has_minimal_pairs = any(
            first["condition"] != second["condition"]
            and _compute_similarity(first["sentence"], second["sentence"])
            for first, second in itertools.combinations(wordings, 2)
        )
        for row in wordings:
            condition, text, similarities = row["condition"], row["sentence"], {}
            for item in itertools.chain([logged_item], (f"{logged_item}-{n}" for n in itertools.count(2))):
                if not texts[item] and item not in reserved_items:
                    break
                if texts[item] and texts[item].get(condition, text) == text:
                    similarities[item] = max(
                        _compute_similarity(text, other) for other in texts[item].values()
                    )
            candidates = [name for name in similarities if similarities[name] or not has_minimal_pairs]
            row["item"] = max(candidates, key=similarities.__getitem__, default=item)
            texts[row["item"]][condition] = text
            if row["item"] != logged_item:
                builder.report.notes.append(_format_assignment(table, row))


def _compute_similarity(first: str, second: str) -> float:
    return token_set_ratio(normalize_text(first), normalize_text(second), score_cutoff=MIN_SIMILARITY)


def _is_item(row: Row) -> bool:
    return row[LABELLED_KIND] in (None, "experimental")


def _format_assignment(table: SourceTable, row: Row) -> str:
    return f"{table.format_location(row[ROW_NUMBER])}: {row['sentence']!r} counts as item {row['item']}"
