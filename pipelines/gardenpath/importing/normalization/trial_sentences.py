"""Addition of the sentences and regions that only the trials have."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_flag
from gardenpath.importing.columns import find_existing_columns, list_unmapped_columns
from gardenpath.importing.normalization.critical import resolve_critical_marks
from gardenpath.importing.normalization.design import MAX_LEVELS, normalize_level
from gardenpath.importing.normalization.sentences import add_sentences
from gardenpath.importing.normalization.stimuli import normalize_stimuli
from gardenpath.importing.normalization.trial_types import label_words
from gardenpath.importing.normalization.wordings import resolve_wordings
from gardenpath.importing.options import ItemOptions, TrialOptions
from gardenpath.importing.schema import (
    HAS_TEXT,
    HAS_WORD_TAGS,
    IS_NON_ITEM,
    IS_TIMED,
    IS_UNTIMED,
    LABELLED_KIND,
    REGION_LABELS,
    TRIAL_INDEX,
    TRIAL_TYPE,
    WORD_LABELS,
)
from gardenpath.importing.sentence_text import join_segments, normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.text import REGION_MARK, split_words

ITEM, KIND = pl.col("item"), pl.col(LABELLED_KIND)
IS_ITEM = KIND.fill_null("experimental") == "experimental"

type Matches = dict[int, tuple[str | None, str]]  # maps a trial type to its item and condition in the study


def add_regions(
    builder: StudyBuilder, table: SourceTable, types: pl.DataFrame, matches: Matches, options: ItemOptions
) -> None:
    """Give sentences that have no region marks the regions of word-by-word trials."""
    if not {"word_index", "region"} <= table.headers.keys():
        return
    labels_by_sentence = {
        matches[trial_type]: (row_number, labels)
        for trial_type, row_number, labels in types.select(TRIAL_TYPE, ROW_NUMBER, WORD_LABELS).iter_rows()
        if trial_type in matches and labels.strip(REGION_MARK)
    }
    updates = []
    for row in builder.sentences.iter_rows(named=True):
        if REGION_MARK not in row["sentence"] and (
            entry := labels_by_sentence.get((row["item"], row["condition"]))
        ):
            row_number, word_labels = entry
            segments = label_words(dict(enumerate(word_labels.split(REGION_MARK), 1)), row["sentence"])
            text, labels = join_segments(segments, is_by_region=False)
            updates.append(
                row | {"sentence": text, ROW_NUMBER: row_number, REGION_LABELS: labels, HAS_WORD_TAGS: True}
            )
    if updates:
        schema: dict[str, Any] = {ROW_NUMBER: pl.Int64, REGION_LABELS: pl.String, HAS_WORD_TAGS: pl.Boolean}
        rows = resolve_critical_marks(
            table, pl.DataFrame(updates, {**builder.sentences.schema, **schema}), options
        )
        builder.tables["sentences"] = builder.sentences.update(
            rows.select(builder.sentences.columns), on=["item", "condition"]
        )
        table.report.details.append(f"regions of {len(updates):,} sentences, from {table.headers['region']}")
    table.mark_used("region")


def add_trial_sentences(
    builder: StudyBuilder,
    table: SourceTable,
    trials: pl.DataFrame,
    types: pl.DataFrame,
    options: TrialOptions,
    allow_new: bool,
) -> Matches:
    """Add the sentences of the unmatched trial `types`, or raise for them unless `allow_new`."""
    if table.is_trial_log:
        # Consent forms and instructions have key presses and questions too.
        is_outside_experiment = (ITEM == "") | (builder.sentences.height > 0) | IS_TIMED.any()
        types = types.filter(IS_TIMED | HAS_TEXT | ~is_outside_experiment)
    if types.is_empty():
        return {}
    items = builder.experimental_sentences
    types = _fill_kinds(types, items if allow_new else items.clear(), options.items.kind)
    _validate_new_sentences(builder, table, types, options.other_wording, allow_new)
    keys = find_existing_columns(table, options.items.factors)
    keys += [key for key in table.headers if key.startswith("critical_") or key == "context"]
    if items.is_empty():
        keys += _find_sentence_level_columns(
            table, trials, types.filter(IS_ITEM), keys, options.items.factors
        )
    keys = list(dict.fromkeys(["item", "condition", "sentence", *keys]))
    types = types.select(
        ROW_NUMBER, TRIAL_TYPE, LABELLED_KIND, REGION_LABELS, HAS_WORD_TAGS, "text_missing", *keys
    )
    types = resolve_wordings(
        builder, table, _assign_items(builder, table, types), trials, options.other_wording
    )

    stimuli = table.replace_frame(
        types, **{role: table.headers.get(role, role) for role in ("item", "sentence")}
    )
    region_mark = options.items.region_mark or REGION_MARK
    item_options = replace(options.items, wide=(), regions=(), kind=None, region_mark=region_mark)
    _, stimuli = normalize_stimuli(stimuli, item_options, builder.report)
    ((_, rows),) = add_sentences(builder, [stimuli], options.items.factors)
    _report_new_sentences(builder, table, rows)
    return {
        trial_type: (item, condition)
        for trial_type, item, condition in rows.select(TRIAL_TYPE, "item", "condition").rows()
    }


def _fill_kinds(types: pl.DataFrame, items: pl.DataFrame, default_kind: str | None) -> pl.DataFrame:
    """Classify as fillers the `types` that are outside the experiment's items, or unrelated to `items`."""
    # A trial without an item has that of other trials with its condition and text.
    shared_item = ITEM.replace("", None).first(ignore_nulls=True).over("condition", "sentence")
    has_shared_item = (ITEM == "") & shared_item.is_not_null() & pl.col("text_missing").is_null()
    is_filler = get_flag(types, IS_NON_ITEM) & ~has_shared_item
    types = types.with_columns(
        KIND.fill_null(pl.when(is_filler).then(pl.lit("filler")).otherwise(pl.lit(default_kind, pl.String))),
        item=pl.when(has_shared_item).then(shared_item).otherwise(ITEM),
    )
    if items.is_empty():
        return types
    is_unrelated = pl.Series([_is_unrelated(row, items) for row in types.iter_rows(named=True)])
    return types.with_columns(KIND.fill_null(pl.when(is_unrelated).then(pl.lit("filler"))))


def _is_unrelated(row: dict[str, Any], items: pl.DataFrame) -> bool:
    """Return whether a trial type is in no condition of `items`, and is not a version of its item."""
    if row["text_missing"] or normalize_level(row["condition"]) in map(
        normalize_level, items["condition"].unique()
    ):
        return False
    words = set(normalize_text(row["sentence"]).split())
    versions = items.filter(item=row["item"])["sentence"]
    return bool(row["condition"]) and all(
        2 * len(words & set(split_words(text))) < len(words) for text in versions
    )


def _validate_new_sentences(
    builder: StudyBuilder, table: SourceTable, types: pl.DataFrame, other_wording: str | None, allow_new: bool
) -> None:
    """Reject new items if the study has its items already, and all new sentences unless `allow_new`."""
    items = builder.experimental_sentences
    has_fixed_items = items.height and not items["text_missing"].any() and other_wording != "separate"
    for row in types.iter_rows(named=True):
        is_item = row[LABELLED_KIND] in (None, "experimental")
        if allow_new and (not is_item or not has_fixed_items or _is_new_condition_of_item(builder, row)):
            continue
        advice = "add it to the items, name another column with --column item=NAME, or pass --kind filler"
        if not allow_new and items.is_empty():
            advice = "add the items too"
        elif "condition" not in table.headers and row["item"] in items["item"]:
            advice = f"name the column of conditions with --column condition=NAME {table.header_listing}"
        raise table.create_error(
            row[ROW_NUMBER],
            f"the study has no unique sentence for item {row['item']!r} in condition {row['condition']!r}; "
            f"{advice}",
        )


def _is_new_condition_of_item(builder: StudyBuilder, row: dict[str, Any]) -> bool:
    """Detect an existing item in a condition that only a later experimental list contains."""
    if builder.has_item_tables or row["text_missing"]:
        return False
    items = builder.experimental_sentences
    conditions = items.filter(item=row["item"])["condition"]
    return (
        len(conditions) > 0 and row["condition"] not in conditions and row["condition"] in items["condition"]
    )


def _find_sentence_level_columns(
    table: SourceTable,
    trials: pl.DataFrame,
    types: pl.DataFrame,
    excluded_keys: list[str],
    factors: Sequence[str],
) -> list[str]:
    """Return the candidate factors: columns that are constant within a trial type, but not a participant."""
    if types.is_empty():
        return []
    # In a trial log, `label` is the script's name for the trial.
    excluded_keys = [*excluded_keys, "label"] if table.is_trial_log else excluded_keys
    candidates = [
        key
        for key in list_unmapped_columns(table)
        if key not in excluded_keys and 1 < types[key].n_unique() <= MAX_LEVELS
    ]
    rows = table.frame.select(TRIAL_INDEX, IS_UNTIMED, *candidates, *table.headers.keys() & {"participant"})
    rows = rows.filter(IS_TIMED | ~IS_TIMED.any()).join(
        trials.join(types, on=TRIAL_TYPE, how="semi"), on=TRIAL_INDEX
    )

    def is_constant(key: str, group: str) -> bool:
        return group in rows.columns and rows.n_unique([group, key]) == rows[group].n_unique()

    keys = [key for key in candidates if is_constant(key, TRIAL_TYPE) and not is_constant(key, "participant")]
    if (
        "condition" in table.headers
        or factors
        or not (types["text_missing"].any() and types["item"].is_unique().all())
    ):
        return keys
    if headers := [
        table.headers[key] for key in candidates if key not in keys and is_constant(key, TRIAL_INDEX)
    ]:
        raise GardenpathError(
            f"{table.name}: no column specifies the condition or the sentence; name one with --column "
            f"condition=NAME (perhaps {', '.join(headers)})"
        )
    return keys


def _assign_items(builder: StudyBuilder, table: SourceTable, types: pl.DataFrame) -> pl.DataFrame:
    """Number the sentences if none has an item, and clear a filler's item that the study uses already."""
    condition = pl.when(~IS_ITEM & pl.col("condition").is_in(["", "NA"])).then(KIND).otherwise("condition")
    used_keys = ["\t".join(key) for key in builder.sentences.select("item", "condition").rows()]
    is_unusable = pl.concat_str(ITEM, condition, separator="\t").is_in(used_keys) | ITEM.is_in(["null", "NA"])
    types = types.with_columns(item=pl.when(~IS_ITEM & is_unusable).then(pl.lit("")).otherwise(ITEM))
    item_types = types.filter(IS_ITEM)
    if item_types.height and (item_types["item"] == "").all():
        builder.report.warnings.append(
            f"{table.name}: nothing says which sentences are one item, so each is its own; "
            "name a column with --column item=NAME, or add a file of items"
        )
        used_items = set(builder.sentences["item"])
        unused_items = (str(number) for number in itertools.count(1) if str(number) not in used_items)
        items = dict(zip(item_types["sentence"].unique(maintain_order=True), unused_items, strict=False))
        types = types.with_columns(
            item=pl.when(IS_ITEM).then(pl.col("sentence").replace(items)).otherwise(ITEM)
        )
    table.reject_rows(
        types, IS_ITEM & (ITEM == ""), "the trial has no item; if it is a filler, pass --kind LABEL=filler"
    )
    return types


def _report_new_sentences(builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame) -> None:
    sentences = rows.unique(["item", "condition"])
    counts = ", ".join(
        f"{count} {kind}" for kind, count in sentences["kind"].value_counts().sort("kind").rows()
    )
    table.report.details.append(f"sentences taken from the trials: {counts}")
    if labels := rows.filter(kind="filler")["condition"].unique(maintain_order=True).head(8).to_list():
        table.report.details.append(f"the fillers' conditions: {', '.join(labels)}")
    if count := sentences["text_missing"].sum():
        builder.report.notes.append(
            f"{count:,} sentences lack some or all of their words, so models won't read them; a file "
            "of items gives them"
        )
