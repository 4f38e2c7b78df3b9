"""Conversion of item tables in any layout (long, wide, or a column per region) to one row per sentence."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text, is_missing
from gardenpath.importing.columns import find_region_columns, find_sentence_columns, list_unmapped_columns
from gardenpath.importing.labels import infer_kind
from gardenpath.importing.normalization.critical import resolve_critical_marks
from gardenpath.importing.normalization.design import normalize_level, split_condition
from gardenpath.importing.options import ItemOptions
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import ROLE_BY_NAME, normalize_name
from gardenpath.importing.schema import LABELLED_KIND, REGION_LABELS
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.format import EXPERIMENTAL
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.text import REGION_MARK

CRITICAL_ROLES = ("critical_word", "critical_region")
ITEM = pl.col("item")


def normalize_stimuli(
    table: SourceTable, options: ItemOptions, report: ImportReport
) -> tuple[str, SourceTable]:
    """Return the layout's name, and the table with item, condition, sentence, kind and the critical marks.

    An item or a condition that the file lacks is empty. Other columns remain, as candidate factors.
    """
    layout, region_mark = "long", options.region_mark
    if sentence_keys := find_sentence_columns(table, options.wide, options.regions):
        layout, table = "wide", _unpivot_sentences(table, sentence_keys, report)
    elif region_keys := find_region_columns(table, options.regions):
        layout, table, region_mark = "a region a column", _join_regions(table, region_keys), None
    rows = table.frame.with_columns(
        get_text(table.frame, role).alias(role) for role in ("item", "condition", "context")
    )
    is_blank = pl.col("sentence").str.replace_all(REGION_MARK, "", literal=True).str.strip_chars() == ""
    # Subtotals and section titles have no sentence and no condition.
    is_title = is_blank & (pl.col("condition") == "") & ~ITEM.str.contains(r"^\S*[0-9]$")
    rows = table.drop_rows(rows, is_title, "rows without a sentence")
    table.reject_rows(rows, is_blank, "item {item} has no sentence")
    if rows.is_empty():
        raise GardenpathError(f"{table.name}: the table has no sentences")
    rows = rows.with_columns(
        sentence=_normalize_region_marks(table, rows, region_mark),
        kind=pl.col(LABELLED_KIND).fill_null(
            options.kind or _infer_kind_from_file_name(table) or "experimental"
        ),
        context=pl.when(~is_missing(pl.col("context"))).then(pl.col("context").str.replace_all(r"\s+", " ")),
    )
    rows = resolve_critical_marks(
        table, _extract_question_types(table, _fill_items(table, rows, report)), options
    )
    table.mark_used("item", "condition", "sentence", "kind", "context", *CRITICAL_ROLES)
    return layout, replace(table, frame=rows)


def _unpivot_sentences(table: SourceTable, sentence_keys: list[str], report: ImportReport) -> SourceTable:
    """Return a row for each sentence of a wide table, with its column's level as `version`."""
    levels = _derive_levels(table, sentence_keys, report)
    is_empty = pl.all_horizontal(pl.col(sentence_keys) == "") & (get_text(table.frame, "item") == "")
    rows = table.drop_rows(table.frame, is_empty, "rows with no item and no sentence")
    if "item" not in rows.columns:
        rows = rows.with_columns(item=pl.int_range(1, pl.len() + 1).cast(pl.String))
    critical_keys = {
        level: _find_critical_columns(table, level, list(levels.values())) for level in levels.values()
    }
    used_keys = [*sentence_keys, *(key for keys in critical_keys.values() for key in keys.values())]
    table.mark_used(*sentence_keys, use="sentences")
    table.mark_used(*used_keys, use="critical places")
    # A filler has one sentence, in any of the columns.
    is_non_item = pl.col(LABELLED_KIND).is_in(["filler", "practice"]).fill_null(False)
    rows = rows.with_columns(
        _prefix=_remove_shared_parts(rows.select(get_text(rows, "condition")).to_series()),
        _is_single=is_non_item & (pl.sum_horizontal(pl.col(sentence_keys) != "") == 1),
    )
    prefix, is_single = pl.col("_prefix"), pl.col("_is_single")
    # If an item repeats a prefix, other columns are factors too, and conditions are named from all of them.
    has_other_factors = rows.filter(~is_single, ITEM != "").select(ITEM, prefix).is_duplicated().any()
    frames = []
    for key, level in levels.items():
        condition = pl.when(prefix == "").then(pl.lit(level)).otherwise(prefix + f"_{level}")
        condition = pl.lit("") if has_other_factors else condition
        frame = rows.with_columns(
            sentence=key,
            version=pl.lit(level),
            condition=pl.when(is_single).then(get_text(rows, "condition")).otherwise(condition),
            **critical_keys[level],
        )
        frames.append(frame.filter(~is_single | (pl.col("sentence") != "")).drop(used_keys))
    rows = pl.concat(frames, how="diagonal").sort(ROW_NUMBER, maintain_order=True)
    return table.replace_frame(rows.drop("_prefix", "_is_single"))


def _derive_levels(table: SourceTable, sentence_keys: list[str], report: ImportReport) -> dict[str, str]:
    """Map each sentence column of a wide table to the level that its header names."""
    levels = {
        key: re.sub(r"(?i)^sentence[\W_]+|[\W_]+sentence$", "", table.headers[key]) for key in sentence_keys
    }
    for key in sentence_keys:
        if re.fullmatch(r"column_\d+", levels[key]):
            other_levels = [normalize_level(level) for other, level in levels.items() if other != key]
            if other_levels not in (["ambiguous"], ["unambiguous"]):
                raise GardenpathError(f"{table.name}: {key} contains sentences but has no header; add one")
            levels[key] = "unambiguous" if other_levels == ["ambiguous"] else "ambiguous"
            report.notes.append(f"{table.name}: {key} has no name, and was taken as {levels[key]}")
    return levels


def _remove_shared_parts(labels: pl.Series) -> pl.Series:
    """Remove the parts that all `labels` share: NPS_UAMB and NPZ_UAMB become NPS and NPZ."""
    parts = {label: split_condition(label) for label in labels.unique() if not infer_kind(label)}
    shared_parts = set.intersection(*map(set, parts.values())) if parts else set()
    return labels.replace(
        {label: "_".join(part for part in parts[label] if part not in shared_parts) for label in parts}
    )


def _find_critical_columns(table: SourceTable, level: str, levels: list[str]) -> dict[str, str]:
    """Map critical roles to columns such as disambPositionAmb, which apply to the sentences of `level`."""
    keys_by_role = {}
    for key in list_unmapped_columns(table):
        for alias, role in ROLE_BY_NAME.items():
            remainder = normalize_name(key).removeprefix(alias).removesuffix(alias)
            if role in CRITICAL_ROLES and remainder != normalize_name(key):
                matches = [name for name in levels if normalize_name(name) == remainder]
                if (matches or [name for name in levels if normalize_name(name).startswith(remainder)]) == [
                    level
                ]:
                    keys_by_role[role] = key
    return keys_by_role


def _join_regions(table: SourceTable, region_keys: list[str]) -> SourceTable:
    table.mark_used(*region_keys, use="regions")
    message = f"a region contains {REGION_MARK}, which is reserved as the region mark"
    for key in region_keys:
        table.reject_rows(table.frame, pl.col(key).str.contains(REGION_MARK, literal=True), message)
    # R writes an empty cell as NA. Short sentences leave the last regions empty.
    texts = [pl.col(key).replace("NA", "") for key in region_keys]
    sentence = pl.concat_str(texts, separator=REGION_MARK).str.strip_chars_end(REGION_MARK)
    labels = REGION_MARK.join(table.headers[key].replace(REGION_MARK, " ") for key in region_keys)
    rows = table.frame.with_columns(pl.lit(labels).alias(REGION_LABELS)).drop(region_keys)
    return table.replace_frame(rows.with_columns(sentence=table.frame.select(sentence).to_series()))


def _normalize_region_marks(table: SourceTable, rows: pl.DataFrame, mark: str | None) -> pl.Expr:
    """Return the sentences with REGION_MARK in place of `mark`, and with single spaces."""
    sentence = pl.col("sentence").str.replace_all("%2C", ",", literal=True)
    has_marks = sentence.str.contains(REGION_MARK, literal=True)
    has_many_asterisks = sentence.str.count_matches(r"\*+") > 2
    if mark != "*" and 2 * rows.filter(has_many_asterisks).height > rows.height:
        message = "most sentences contain several *; pass --region-mark '*' if they mark regions"
        table.reject_rows(rows, has_many_asterisks, message)
    if mark and mark != REGION_MARK and rows["sentence"].str.contains(mark, literal=True).any():
        table.reject_rows(
            rows, has_marks, f"the sentence contains {REGION_MARK}, but --region-mark is another character"
        )
        sentence = sentence.str.replace_all(mark, REGION_MARK, literal=True)
    elif mark is None and 2 * rows.filter(sentence.str.contains("/"), ~has_marks).height > rows.height:
        message = (
            "most sentences contain /; pass --region-mark / if it marks regions, or --region-mark '|' if not"
        )
        table.reject_rows(rows, sentence.str.contains("/"), message)
    return sentence.str.replace_all(r"\s+", " ").str.replace_all(r" ?\| ?", REGION_MARK).str.strip_chars()


def _extract_question_types(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Drop the columns that vary among a sentence's questions. They are not factors, but may be the type."""
    if "question" not in rows.columns:
        return rows
    sentence_key = ["item", "condition", "sentence"]
    questions = rows.filter(pl.col("question").n_unique().over(sentence_key) > 1)
    varying_keys = [
        key
        for key in list_unmapped_columns(table)
        if questions.n_unique([*sentence_key, key]) > questions.n_unique(sentence_key)
        and not key.startswith("option")
    ]
    type_keys = [
        key
        for key in varying_keys
        if 2 * questions[key].n_unique() <= questions["question"].n_unique()
        and not key.startswith("incorrect")
    ]
    if type_keys and "question_type" not in rows.columns:
        table.mark_used(type_keys[0], use="question_type")
        rows = rows.with_columns(question_type=type_keys[0])
    return rows.drop(varying_keys)


def _infer_kind_from_file_name(table: SourceTable) -> str | None:
    """Infer the kind from a file or sheet name such as fillers.csv, but not items_and_fillers.csv."""
    name = (table.name.partition(", sheet ")[2] or Path(table.name).stem).casefold()
    words = [word for word in re.findall("[a-z]+", name) if word not in ("items", "sentences")]
    return infer_kind(words[0]) if len(words) == 1 and not name.startswith("item") else None


def _fill_items(table: SourceTable, rows: pl.DataFrame, report: ImportReport) -> pl.DataFrame:
    """Fill an item number that is entered once, or in merged cells, into the rows below it."""
    has_no_item = EXPERIMENTAL & (ITEM == "")
    if "item" not in table.headers:
        if rows.filter(has_no_item)["condition"].n_unique() > 1:
            raise GardenpathError(
                f"{table.name}: no column specifies which sentences are one item; add one, or name it with "
                f"--column item=NAME {table.header_listing}"
            )
        table.report.details.append(
            "no column gives the item, so the sentences are numbered (see --column item=NAME)"
        )
        return rows
    if rows.select(has_no_item.any()).item():
        # If any item number is repeated, an empty cell is an error.
        row_counts = rows.filter(EXPERIMENTAL, ITEM != "").group_by("item").agg(pl.col(ROW_NUMBER).n_unique())
        if (row_counts[ROW_NUMBER] == 1).all():
            previous_item = ITEM.replace("", None).forward_fill().fill_null("")
            rows = rows.with_columns(item=pl.when(has_no_item).then(previous_item).otherwise(ITEM))
            report.notes.append(f"{table.name}: empty item cells took the item above them")
    table.reject_rows(rows, has_no_item, "the item is empty")
    return rows
