"""Matching of human data, questions and variables to the study's sentences."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import MISSING_VALUES
from gardenpath.importing.columns import find_existing_columns, list_unmapped_columns
from gardenpath.importing.normalization.design import derive_factor_name, normalize_level, split_condition
from gardenpath.importing.normalization.trial_sentences import Matches, add_regions, add_trial_sentences
from gardenpath.importing.normalization.trial_types import find_trial_types
from gardenpath.importing.normalization.trials import group_trials
from gardenpath.importing.options import TrialOptions
from gardenpath.importing.schema import LABELLED_KIND, TRIAL_INDEX, TRIAL_TYPE
from gardenpath.importing.sentence_text import normalize_text
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER

type Row = dict[str, Any]
type FactorsByKey = dict[str, str]  # maps a table's column to the study's factor that it contains


def match_sentences(
    builder: StudyBuilder, table: SourceTable, options: TrialOptions, *, allow_new: bool = False
) -> pl.DataFrame:
    """Return the table's rows in trials, with the study's `item` and `condition`.

    Condition means have no item. With `allow_new`, add the fillers and practice that only the trials have,
    and the items if the study has none.
    """
    factors = _find_factor_columns(builder, table)
    if not factors:
        table = _infer_condition_column(builder, table)
    requested_keys = [
        key for key in find_existing_columns(table, options.items.factors) if key != "condition"
    ]
    factor_keys = list(dict.fromkeys([*factors, *requested_keys]))
    table = group_trials(table, factor_keys, builder.sentences, options)
    table.mark_used("item", "condition", "sentence")
    table.mark_used(*factors, use="factors")
    trials, types = find_trial_types(table, factor_keys, options.items.critical_region is not None)
    if not table.headers.keys() & {"item", "sentence"} and not table.is_trial_log:
        matches = _match_conditions(builder, table, types, factors)
    else:
        matches = _match_items(builder, table, types, factors, options.other_wording == "separate")
        add_regions(builder, table, types, matches, options.items)
        unmatched_types = types.filter(~pl.col(TRIAL_TYPE).is_in(list(matches)))
        matches |= add_trial_sentences(builder, table, trials, unmatched_types, options, allow_new)
    schema = types.select(TRIAL_TYPE, "item", "condition").schema
    keys = pl.DataFrame([(trial_type, *key) for trial_type, key in matches.items()], schema, orient="row")
    keys = trials.join(keys, on=TRIAL_TYPE).drop(TRIAL_TYPE)
    rows = table.frame.drop("item", "condition").join(keys, on=TRIAL_INDEX, how="left", maintain_order="left")
    reason = "responses in trials with no known sentence (see --column item=NAME)"
    return table.drop_rows(rows, pl.col("condition").is_null(), reason)


def _find_factor_columns(builder: StudyBuilder, table: SourceTable) -> FactorsByKey:
    factors = {}
    for key in list_unmapped_columns(table):
        levels = table.frame[key].head(10_000).unique()
        if len(levels) < 100 and (name := derive_factor_name(key, levels)) in builder.factors:
            factors[key] = name
    return factors


def _infer_condition_column(builder: StudyBuilder, table: SourceTable) -> SourceTable:
    """Use a column that contains the study's conditions as the condition, whatever its header."""
    conditions = set(map(normalize_level, builder.sentences["condition"].unique()))
    if "condition" in table.headers or len(conditions) < 2:
        return table
    for key in list_unmapped_columns(table):
        values = set(map(normalize_level, table.frame[key].unique().head(100)))
        if len(values & conditions) > max(1, len(values) / 2) and not all(map(str.isdecimal, values)):
            return table.rename_column(key, "condition")
    return table


def _is_compatible(row: Row, sentence: Row, factors: FactorsByKey, study_factors: Collection[str]) -> bool:
    """Return whether the condition, kind and factor levels of a trial type's `row` allow `sentence`."""
    condition, kind = row["condition"], row[LABELLED_KIND]
    levels = {normalize_level(sentence[name]) for name in study_factors if sentence[name]}
    is_name_match = normalize_level(condition) in (normalize_level(sentence["condition"]), *levels, "")
    if sentence["kind"] != "experimental":
        is_unlabelled = condition.casefold() in MISSING_VALUES and not kind
        return is_name_match or is_unlabelled or kind == sentence["kind"]
    if kind in ("filler", "practice"):
        return False
    is_level_match = all(
        normalize_level(row[key]) == normalize_level(sentence[name]) for key, name in factors.items()
    )
    return is_level_match and (
        is_name_match or set(map(normalize_level, split_condition(condition))) <= levels
    )


def _select_sentence(
    row: Row, candidates: list[Row], factors: FactorsByKey, study_factors: Collection[str]
) -> Row | None:
    """Return the one compatible candidate, preferring an equal condition and kind, or else None."""
    candidates = [
        sentence for sentence in candidates if _is_compatible(row, sentence, factors, study_factors)
    ]
    for role, value in (("condition", row["condition"]), ("kind", row[LABELLED_KIND] or "experimental")):
        candidates = [sentence for sentence in candidates if sentence[role] == value] or candidates
    return candidates[0] if len(candidates) == 1 else None


def _match_items(
    builder: StudyBuilder,
    table: SourceTable,
    types: pl.DataFrame,
    factors: FactorsByKey,
    require_same_text: bool,
) -> Matches:
    """Match each trial type by its item and condition, or else by its text."""
    sentences_by_item, sentences_by_text = defaultdict(list), defaultdict(list)
    for sentence in builder.sentences.iter_rows(named=True):
        sentences_by_item[normalize_text(sentence["item"]).casefold()].append(sentence)
        if not sentence["text_missing"]:
            sentences_by_text[normalize_text(sentence["sentence"])].append(sentence)
    matches: Matches = {}
    for row in types.iter_rows(named=True):
        has_text = not row["text_missing"]
        candidates = sentences_by_text.get(normalize_text(row["sentence"]), []) if has_text else []
        match = _select_sentence(
            row, sentences_by_item[normalize_text(row["item"]).casefold()], factors, builder.factors
        )
        # Fillers often share their labels, so only the text identifies one.
        has_reliable_text = candidates or (table.is_trial_log and has_text)
        is_filler = has_reliable_text and match and match["kind"] != "experimental"
        if match is None or (match not in candidates and (is_filler or (require_same_text and has_text))):
            for role, value in (("kind", row[LABELLED_KIND]), ("item", row["item"])):
                candidates = [sentence for sentence in candidates if sentence[role] == value] or candidates
            match = (
                candidates[0]
                if len(candidates) == 1
                else _select_sentence(row, candidates, factors, builder.factors)
            )
            if match and match["kind"] == "experimental":
                table.report.details.append(
                    "trials whose item and condition are not the study's were joined by their sentence"
                )
        if match:
            matches[row[TRIAL_TYPE]] = (match["item"], match["condition"])
    return matches


def _match_conditions(
    builder: StudyBuilder, table: SourceTable, types: pl.DataFrame, factors: FactorsByKey
) -> Matches:
    """Match the rows of a table of condition means."""
    if "participant" in table.headers or not (
        factors or "condition" in table.headers or builder.sentences.height
    ):
        raise GardenpathError(
            f"{table.name}: no column specifies the item; name it with --column item=NAME "
            f"{table.header_listing}"
        )
    candidates = builder.sentences.unique("condition", keep="first", maintain_order=True).to_dicts()
    matches: Matches = {}
    for row in types.iter_rows(named=True):
        if (match := _select_sentence(row, candidates, factors, builder.factors)) is None:
            label = " ".join(filter(None, [row["condition"], *(row[key] for key in factors)]))
            conditions = (
                ", ".join(sentence["condition"] for sentence in candidates) or "none yet; add its items too"
            )
            raise table.create_error(
                row[ROW_NUMBER], f"{label!r} is not one of the study's conditions ({conditions})"
            )
        matches[row[TRIAL_TYPE]] = (None, match["condition"])
    return matches
