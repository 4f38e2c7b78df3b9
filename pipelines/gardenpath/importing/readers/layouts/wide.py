"""Tables with a row for each trial, and a column for each position in its sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import is_missing
from gardenpath.importing.columns import find_region_columns, list_unmapped_columns
from gardenpath.importing.roles import MEASURE_BY_NAME, POSITION_ROLES, REGION_HEADER, VALUE_ROLES
from gardenpath.importing.schema import IS_ENUMERATED, IS_UNTIMED
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import ROW_NUMBER, normalize_header
from gardenpath.text import REGION_MARK

# These match RT1, word_2_rt and key_3.rt.
NUMBERED_KEY = re.compile(r"(.*?)([0-9]{1,3})(\D*)")
TIME_WORD = re.compile(r"(?:^|_|word|region)(?:rt|time)(?:_|$|word|region)")
# Maps each position or predictor to the source column of each role.
type ColumnGroups = dict[str, dict[str, str]]


def unpivot_positions(table: SourceTable, regions: Sequence[str]) -> SourceTable:
    """Return a row for each position, if the columns `regions` or detected columns contain their values."""
    if not regions and (time_keys := find_time_columns(table)):
        table_with_text = _join_region_columns(table, time_keys)
        table = unpivot_columns(table_with_text or table, "region", _enumerate_columns(time_keys))
        return table.replace_frame(table.frame.with_columns(pl.lit(not table_with_text).alias(IS_ENUMERATED)))
    if not regions and (groups := _find_measure_columns(table)):
        return unpivot_columns(table, "region", groups)
    keys = find_region_columns(table, regions)
    is_numeric = pl.col(keys).str.contains(r"^[\d.,\s]*(ms)?$") | is_missing(pl.col(keys))
    if not keys or not table.frame.select(pl.mean_horizontal(is_numeric).mean() > 0.5).item():
        return table
    groups = {match[1]: {"value": key} for key in keys if (match := REGION_HEADER.fullmatch(key))}
    if len(groups) < len(keys):
        return unpivot_columns(table, "region", _enumerate_columns(keys))
    return unpivot_columns(table, "word_index" if keys[0].startswith("w") else "region", groups)


def find_time_columns(table: SourceTable) -> list[str]:
    """Return the longest series of columns whose names denote times and differ only in a number."""
    series: dict[tuple[str, str], dict[int, str]] = {}
    for key in list_unmapped_columns(table):
        match = NUMBERED_KEY.fullmatch(key)
        if match and TIME_WORD.search(f"{match[1]}_{match[3]}") and "log" not in key:
            series.setdefault((match[1], match[3]), {})[int(match[2])] = key
    for (prefix, suffix), keys in series.items():
        # PsychoPy numbers a component from its second copy on.
        if min(keys) == 2 and (first_key := normalize_header(prefix + suffix)) in list_unmapped_columns(
            table
        ):
            keys[1] = first_key
    longest = max(series.values(), key=len, default={})
    if len(longest) < 3:
        return []
    is_ambiguous = sum(len(keys) == len(longest) for keys in series.values()) > 1
    if is_ambiguous or max(longest) - min(longest) >= len(longest):
        raise GardenpathError(
            f"{table.name}: name the columns of times, in order, with --regions A,B,C {table.header_listing}"
        )
    return [longest[number] for number in sorted(longest)]


def unpivot_columns(table: SourceTable, name_role: str, groups: ColumnGroups) -> SourceTable:
    """Replace each row with one row per group, whose name goes in the column `name_role`."""
    first_keys = {role: key for group in reversed(groups.values()) for role, key in group.items()}
    source_keys = [key for group in groups.values() for key in group.values()]
    for role in first_keys:
        use = "predictors" if name_role == "predictor" else "times" if role == "value" else role
        table.mark_used(*(group[role] for group in groups.values() if role in group), use=use)
    rows = table.frame.drop(*first_keys, name_role, strict=False)
    defaults = dict.fromkeys(first_keys, pl.lit(""))
    frames = [
        rows.with_columns(pl.lit(name).alias(name_role), **(defaults | group)).drop(source_keys)
        for name, group in groups.items()
    ]
    rows = pl.concat(frames).sort(ROW_NUMBER, maintain_order=True)
    if name_role in POSITION_ROLES and "value" in first_keys:
        # Shorter sentences leave the last columns empty, or at -1. A row with no times may have a response.
        has_time = ~is_missing(pl.col("value")) & (pl.col("value") != "-1")
        is_response = ~has_time.any().over(ROW_NUMBER) & pl.col(ROW_NUMBER).is_first_distinct()
        rows = rows.filter(has_time | is_response).with_columns((~has_time).alias(IS_UNTIMED))
    headers = {role: table.headers[key] for role, key in first_keys.items()}
    return replace(table.replace_frame(rows, **{name_role: name_role}, **headers), is_unpivoted=True)


def _enumerate_columns(keys: list[str]) -> ColumnGroups:
    return {str(number): {"value": key} for number, key in enumerate(keys, 1)}


def _find_measure_columns(table: SourceTable) -> ColumnGroups:
    """Find columns such as gaze_verb and R3_FFD, whose names consist of a measure and a region."""
    groups: ColumnGroups = {}
    for key in list_unmapped_columns(table):
        tokens = re.findall(r"[^\W_\d]+|\d+", key)
        splits = [("".join(tokens[:index]), "".join(tokens[index:])) for index in range(1, len(tokens))]
        if matches := [
            pair for split in splits for pair in (split, split[::-1]) if pair[0] in MEASURE_BY_NAME
        ]:
            # Use the longest measure name: first_pass_regression is not first_pass in a region.
            measure_name, region = max(matches, key=lambda pair: len(pair[0]))
            groups.setdefault(region, {}).setdefault(MEASURE_BY_NAME[measure_name], key)
    max_measure_count = max(map(len, groups.values()), default=0)
    groups = {region: group for region, group in groups.items() if 2 * len(group) > max_measure_count}
    # A single short measure name, such as FP, may match by chance.
    is_certain = max_measure_count > 1 or all(
        len(key) > len(region) + 3 for region, group in groups.items() for key in group.values()
    )
    return groups if len(groups) > 1 and is_certain and not table.headers.keys() & VALUE_ROLES else {}


def _join_region_columns(table: SourceTable, time_keys: list[str]) -> SourceTable | None:
    """Join the text columns that are numbered like `time_keys`, if there are any, into the sentence."""
    text_keys = find_region_columns(table)
    if not any(table.frame[key].str.contains(r"\pL{3}|\p{Han}").any() for key in text_keys):
        return None
    first_text, first_time = (int(re.sub(r"\D", "", keys[0]) or 1) for keys in (text_keys, time_keys))
    if len(text_keys) != len(time_keys) and first_text != first_time:
        return None
    rows, regions = table.frame, []
    for text_key, time_key in zip(text_keys, time_keys, strict=False):
        text, time = pl.col(text_key), pl.col(time_key)
        is_untimed = is_missing(time) | time.str.contains(r"^(0|-1)([.,]0*)?$")
        is_padding = is_untimed & (is_missing(text) | ~text.str.contains(r"\w"))
        rows = rows.with_columns(
            pl.when(is_padding).then(pl.lit("")).otherwise(pl.col(text_key, time_key)).name.keep()
        )
        regions.append(text.str.replace_all(REGION_MARK, " ", literal=True))
    table.mark_used(*text_keys, use="regions")
    rows = rows.with_columns(
        sentence=pl.concat_str(regions, separator=REGION_MARK).str.strip_chars_end(REGION_MARK)
    )
    return table.replace_frame(rows.drop(text_keys), sentence=table.headers[text_keys[0]])
