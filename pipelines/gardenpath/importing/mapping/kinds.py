"""Classification of rows as experimental, filler or practice, by their labels."""

import re
from collections.abc import Mapping

import polars as pl

from gardenpath.importing.columns import list_unmapped_columns
from gardenpath.importing.labels import FILLER, POSSIBLE_PRACTICE, PRACTICE, infer_kind, normalize_label
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import LABELLED_KIND
from gardenpath.importing.source_table import SourceTable

POSSIBLE_FILLER = re.compile(r"distractors?|catch|f")
# The normalized names of columns that label the sentence itself, flag it, or label a part of the experiment.
SENTENCE_LABEL_COLUMNS = {"kind", "condition", "item", "label"}
SENTENCE_LABEL_COLUMNS |= {"type", "itemtype", "trialtype", "sentencetype", "stimulustype"}
FLAG_COLUMNS = {"filler": "filler", "isfiller": "filler", "practice": "practice", "ispractice": "practice"}
LABEL_COLUMNS = {*SENTENCE_LABEL_COLUMNS, *FLAG_COLUMNS, "block", "experiment", "phase"}
# Any other column is a label column if it has one of these values, unless it describes another trial.
KIND_LABELS = [
    case(word) for word in ("filler", "fillers", "practice") for case in (str, str.title, str.upper)
]
OTHER_TRIAL_COLUMN = re.compile("prev|last|next|preced")


def label_kinds(table: SourceTable, user_kinds: Mapping[str, str], report: ImportReport) -> SourceTable:
    """Add LABELLED_KIND. `user_kinds` maps labels to kinds, and takes precedence."""
    requested_kinds = remaining_kinds = {label.casefold(): kind for label, kind in user_kinds.items()}
    # In order of precedence.
    rules: dict[str, list[pl.Expr]] = {"requested": [], "explicit": [], "practice": [], "filler": []}
    for key in _find_label_columns(table, [*KIND_LABELS, *user_kinds]):
        kinds = {
            label: remaining_kinds.get(label.casefold()) or _infer_kind_in_column(normalize_name(key), label)
            for label in table.frame[key].unique(maintain_order=True)
        }
        # A number applies to one column only: condition 7 is not item 7.
        remaining_kinds = {
            label: kind
            for label, kind in remaining_kinds.items()
            if not (label.isdecimal() and label in kinds)
        }
        for label, kind in kinds.items():
            if kind:
                rank = "explicit" if key == "kind" else kind
                rule = pl.when(pl.col(key) == label).then(pl.lit(kind))
                rules["requested" if label.casefold() in requested_kinds else rank].append(rule)
            elif POSSIBLE_PRACTICE.search(normalize_label(label)):
                report.warnings.append(
                    f"{table.name}: rows whose {table.headers[key]} is {label!r} are not taken for practice; "
                    f"if they are, pass --kind {label}=practice"
                )
        reasons = [f"{label} is {kind}" for label, kind in kinds.items() if kind and kind != label.casefold()]
        if reasons:
            suffix = "..." if len(reasons) > 6 else ""
            table.report.details.append(f"by {table.headers[key]}: {', '.join(reasons[:6])}{suffix}")
        if any(kinds.values()) and key not in ("item", "condition"):
            table.mark_used(key, use="kind")
    first_match = pl.coalesce(*(rule for group in rules.values() for rule in group), pl.lit(None, pl.String))
    return table.replace_frame(table.frame.with_columns(first_match.alias(LABELLED_KIND)))


def _find_label_columns(table: SourceTable, labels: list[str]) -> list[str]:
    keys = [key for key in table.headers if normalize_name(key) in LABEL_COLUMNS]
    keys += [
        key
        for key in list_unmapped_columns(table)
        if key not in keys and not OTHER_TRIAL_COLUMN.search(key) and table.frame[key].is_in(labels).any()
    ]
    return sorted(keys, key=lambda key: key != "condition")


def _infer_kind_in_column(column_name: str, label: str) -> str | None:
    words = normalize_label(label)
    if kind := FLAG_COLUMNS.get(column_name):
        return kind if label.casefold() in ("1", "true", "yes", kind) else None
    if column_name == "kind" and words in ("experimental", "p"):
        return "practice" if words == "p" else words
    if column_name not in SENTENCE_LABEL_COLUMNS and not PRACTICE.search(words):
        return "filler" if FILLER.search(words) else None
    # In any column but `kind`, f may follow the conditions a to e.
    is_filler = POSSIBLE_FILLER.fullmatch(words) and column_name not in ("condition", "item")
    return infer_kind(label) or ("filler" if is_filler and (words != "f" or column_name == "kind") else None)
