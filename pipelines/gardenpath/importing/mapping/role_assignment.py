"""Assignment of roles to columns, from --column, conventional headers and the cells' values."""

import re
from collections.abc import Mapping, Set
from dataclasses import replace

import polars as pl

from gardenpath.importing.cells import is_missing
from gardenpath.importing.columns import find_columns
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.roles import (
    MEASURES,
    POSITION_ROLES,
    ROLE_BY_NAME,
    ROLES,
    VALUE_ROLES,
    get_role,
    normalize_name,
)
from gardenpath.importing.source_table import SourceTable

SAMPLE_ROW_COUNT = 5_000


def assign_roles(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Rename each recognized column to its role."""
    requested_columns = {**table.default_columns, **options.columns}
    keys_by_name = {normalize_name(key): key for key in reversed(table.headers)}
    table, keys_by_role = _resolve_requested_columns(table, requested_columns)
    frame = table.frame
    # A region, a condition or a factor may be called "context", "critical word" or "order".
    reserved_names = set(map(normalize_name, [*options.wide, *options.regions, *options.predictors]))
    reserved_names |= set(map(normalize_name, options.factors)) - {"condition", "cond"}
    for name, role in ROLE_BY_NAME.items():
        key = keys_by_name.get(name, "")
        is_available = key and name not in reserved_names and key not in keys_by_role.values()
        if is_available and _is_plausible_role(role, frame[key]):
            keys_by_role.setdefault(role, key)

    # A numeric `sentence` is the item, and a numeric `word` is the word's position.
    if "sentence" in keys_by_role and _is_numeric(frame[keys_by_role["sentence"]]):
        keys_by_role.setdefault("item", keys_by_role.pop("sentence"))
    if (
        "word" in keys_by_role
        and "word_index" not in keys_by_role
        and _is_numeric(frame[keys_by_role["word"]])
    ):
        position_key = keys_by_role.pop("word")
        if "region" not in {*keys_by_role, *requested_columns}:
            keys_by_role["word_index"] = position_key
    # If one column names the regions and another numbers the rows, the numbers are the positions.
    if (
        keys_by_role.keys() & POSITION_ROLES == {"region"}
        and frame[keys_by_role["region"]].head(SAMPLE_ROW_COUNT).str.contains(r"^\pL\pL+$").any()
    ):
        for key in (key for name, key in keys_by_name.items() if ROLE_BY_NAME.get(name) == "region"):
            if key not in keys_by_role.values() and _is_plausible_role("word_index", frame[key]):
                keys_by_role.setdefault("word_index", key)
    # In a table of sentences, a column such as GP or RR is a factor.
    if not keys_by_role.keys() & {*POSITION_ROLES, "word"} and "region" not in requested_columns:
        unrequested_measures = MEASURES.keys() - map(get_role, requested_columns)
        keys_by_role = {
            role: key
            for role, key in keys_by_role.items()
            if role not in unrequested_measures or len(key) > 4
        }
    id_key = keys_by_name.get("id")
    if id_key and id_key not in keys_by_role.values() and (id_role := _infer_id_role(keys_by_role.keys())):
        keys_by_role.setdefault(id_role, id_key)

    new_keys = {key: f"{key} 2" for key in table.headers if key in ROLES}
    new_keys |= {key: role for role, key in keys_by_role.items()}
    frame = frame.rename(new_keys)
    headers = {new_keys.get(key, key): header for key, header in table.headers.items()}
    return replace(table, frame=_normalize_items(frame) if "item" in keys_by_role else frame, headers=headers)


def _resolve_requested_columns(
    table: SourceTable, requested_columns: Mapping[str, str]
) -> tuple[SourceTable, dict[str, str]]:
    """Return the table with any copies of columns that --column requires, and each role's column."""
    frame, headers = table.frame, dict(table.headers)
    keys_by_role: dict[str, str] = {}
    for name, header in requested_columns.items():
        role = get_role(name)
        if role and (keys := find_columns(table, [header]) or find_columns(table, header.split("+"))):
            keys_by_role[role] = keys[0]
            # A+B joins two columns. They keep their other roles, and so does a column that is named twice.
            if len(keys) > 1 or list(keys_by_role.values()).count(keys[0]) > 1 or role == "trial":
                keys_by_role[role] = copy_key = f"{role} copy"
                frame = frame.with_columns(pl.concat_str(keys, separator="_").alias(copy_key))
                headers[copy_key] = header
                table.mark_used(*keys, use=role)
    return replace(table, frame=frame, headers=headers), keys_by_role


def _normalize_items(frame: pl.DataFrame) -> pl.DataFrame:
    """Convert item 7.0, as statistics programs write it, to 7, unless there is an item such as 7.1."""
    items = frame["item"].unique()
    if items.str.contains(r"^[0-9]+[.,]0*[1-9]").any():
        return frame
    floats = items.filter(items.str.contains(r"^[0-9]+[.,]0+$"))
    return frame.with_columns(pl.col("item").replace({item: re.split("[.,]", item)[0] for item in floats}))


def _sample_values(column: pl.Series) -> pl.Series:
    return column.head(SAMPLE_ROW_COUNT).to_frame().filter(~is_missing(pl.first())).to_series()


def _is_numeric(column: pl.Series) -> bool:
    values = _sample_values(column)
    return len(values) > 0 and bool(values.str.contains(r"^[0-9]+$").all())


def _is_plausible_role(role: str, column: pl.Series) -> bool:
    """Require numbers under ambiguous headers: `pos` may be a part of speech, and `GP` a garden path."""
    key = column.name
    if key == "words":
        return bool(column.str.starts_with("[").any())
    if role not in ("trial", "word_index", "rating", *MEASURES) or normalize_name(key) == normalize_name(
        role
    ):
        return True
    values = _sample_values(column)
    if role in MEASURES and not role.startswith("regressions") and values.n_unique() < 5 and len(key) < 3:
        return bool(values.str.contains("[0-9]{2}").any())
    return 2 * values.str.contains(r"(?i)^\W*(w|word|p|pos)?[ _]?[0-9]|^(true|false)$").sum() >= len(values)


def _infer_id_role(roles: Set[str]) -> str | None:
    """Interpret `id` as the participant in human data about items, and as the item beside sentences."""
    if roles & {"response", "rating", *VALUE_ROLES}:
        return "participant" if "item" in roles else None
    return "item" if "sentence" in roles else None
