"""Inference of the factors and levels of a table of sentences."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.labels import infer_kind
from gardenpath.importing.roles import ROLES, normalize_name
from gardenpath.studies.settings import RESERVED_NAMES, is_variable_name
from gardenpath.studies.table_files import normalize_header

MAX_LEVELS = 12
CONSTRUCTIONS = {normalize_name(name): name for name in ("NP/S", "NP/Z", "MV/RR", "NP/VP")}
LEVEL_SYNONYMS = dict.fromkeys(["amb", "ambig"], "ambiguous")
LEVEL_SYNONYMS |= dict.fromkeys(["unamb", "unambig", "uamb"], "unambiguous")
# An effect is the first level minus the second, so these levels are sorted last.
BASELINE_LEVELS = ("unambiguous", "u", "control", "baseline", "0", "no", "false")
# These columns are factors only if --factor names them.
NON_FACTOR_KEY = re.compile(
    r"(list|latin_?square|group|order|trial|notes?|comments?|option|question|answer|column)_?\w?\d*"
)

type FactorColumns = dict[str, pl.Series]


def normalize_level(level: str) -> str:
    """Return the key that all spellings of `level` share. Signs are significant: +that is not -that."""
    if normalize_name(level) in CONSTRUCTIONS:
        return normalize_name(level)
    return LEVEL_SYNONYMS.get(_fold_case(level), _fold_case(level))


def split_condition(condition: str) -> list[str]:
    """Split a name such as nps_amb into its levels."""
    for separator in "_,.- +":
        if separator in condition.strip(separator):
            return [part.strip() for part in condition.split(separator)]
    return [condition]


def derive_factor_name(column: str, levels: Iterable[str]) -> str:
    """Return a name that is valid in a formula. Analyses refer to `construction` by name."""
    keys = {normalize_level(level) for level in levels if level and not infer_kind(level)}
    if keys and keys <= CONSTRUCTIONS.keys():
        return "construction"
    if keys == {"ambiguous", "unambiguous"} and column.startswith(("factor", "version")):
        return "ambiguity"
    name = normalize_header(column)
    if not is_variable_name(name):
        return "factor_" + filter_identifier_characters(name)
    return f"{name}_level" if name in RESERVED_NAMES else name


def filter_identifier_characters(name: str) -> str:
    return "".join(character for character in name if f"a{character}".isidentifier())


def find_factors(rows: pl.DataFrame, requested_names: Sequence[str]) -> pl.DataFrame:
    """Return a column of levels for each factor of the experimental `rows`, whose condition may be empty.

    Each of `requested_names` is a column, or a name for one part of the conditions.
    """
    candidates = {
        key: unify_spellings(rows[key].fill_null(""))
        for key in rows.columns
        if key not in ROLES and not key.startswith("_")
    }
    keys_by_name = {normalize_name(key): key for key in candidates}
    part_names = [name for name in requested_names if normalize_name(name) not in keys_by_name]
    columns = {
        key: candidates[key] for name in requested_names if (key := keys_by_name.get(normalize_name(name)))
    }
    conditions = rows["condition"] if (rows["condition"] != "").all() else None
    if not part_names:
        columns = _add_distinguishing_columns(columns, candidates, rows["item"], conditions)
    if conditions is not None and _is_informative(conditions, columns.values()):
        part_columns = _split_into_factors(conditions, part_names)
        if len(part_columns) == 1:
            # If one factor covers all the conditions, a column that they determine is redundant.
            columns = {
                key: levels
                for key, levels in columns.items()
                if key == "suite" or _is_informative(levels, [conditions])
            }
        for name, levels in part_columns.items():
            if _is_informative(levels, columns.values()):
                columns[name] = levels
    elif part_names:
        raise GardenpathError(f"--factor {part_names[0]}: the items have no such column")
    factors: FactorColumns = {}
    for key, levels in columns.items():
        name = derive_factor_name(key, levels.unique())
        if name == "construction":
            levels = pl.Series([CONSTRUCTIONS.get(normalize_name(level), level) for level in levels])
        factors[f"{name}_{len(factors) + 1}" if name in factors else name] = levels
    return pl.DataFrame(factors)


def unify_spellings(texts: pl.Series) -> pl.Series:
    """Give levels that differ only in case or spacing their first spelling. A and a remain distinct."""
    first_spellings: dict[str, str] = {}
    spellings = {
        text: first_spellings.setdefault(_fold_case(text), text) if len(text) > 2 else text
        for text in texts.unique(maintain_order=True)
    }
    return texts.replace(spellings)


def sort_levels(levels: pl.Series) -> list[str]:
    distinct_levels = levels.drop_nulls().unique(maintain_order=True)
    return sorted(distinct_levels, key=lambda level: normalize_level(level) in BASELINE_LEVELS)


def select_default_contrast(factors: Mapping[str, list[str]], rows: pl.DataFrame) -> str | None:
    """Select a two-level, within-item factor: ambiguity, or one with a baseline level, or the first."""
    binary_factors = [name for name, levels in factors.items() if len(levels) == 2 and name != "suite"]
    candidates = [name for name in binary_factors if rows.n_unique(["item", name]) > rows["item"].n_unique()]

    def get_priority(name: str) -> tuple[bool, ...]:
        second = normalize_level(factors[name][1])
        return (
            name == "ambiguity" or second == "unambiguous",
            second in BASELINE_LEVELS,
            name != "construction",
        )

    return max(candidates, key=get_priority, default=None)


def _fold_case(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _is_informative(levels: pl.Series, other_columns: Iterable[pl.Series]) -> bool:
    """Return whether `levels` distinguishes any rows that `other_columns` don't."""
    columns = list(other_columns)
    return len(set(zip(*columns, levels, strict=True))) > max(1, len(set(zip(*columns, strict=True))))


def _is_standard_factor(key: str, levels: pl.Series) -> bool:
    return derive_factor_name(key, levels.unique()) in ("construction", "ambiguity")


def _add_distinguishing_columns(
    requested_columns: FactorColumns,
    candidates: FactorColumns,
    items: pl.Series,
    conditions: pl.Series | None,
) -> FactorColumns:
    """Add the `candidates` that distinguish the conditions or, without conditions, an item's sentences."""
    keys = [
        key
        for key, levels in candidates.items()
        if 1 < levels.n_unique() <= MAX_LEVELS and (levels != "").all() and not NON_FACTOR_KEY.fullmatch(key)
    ]
    # Prefer words to numbers, and few levels to many: a list number also distinguishes conditions.
    keys.sort(key=lambda key: (candidates[key].str.contains(r"^[\d.]+$").all(), candidates[key].n_unique()))
    columns = dict(requested_columns)
    for key in keys:
        levels = candidates[key]
        if _is_standard_factor(key, levels):
            is_factor = True
        elif conditions is None:
            is_factor = _is_informative(levels, [items, *columns.values()])
        else:
            is_condition_code = levels.n_unique() == conditions.n_unique() > 2
            is_factor = not _is_informative(levels, [conditions]) and not is_condition_code
        if is_factor and _is_informative(levels, columns.values()):
            columns[key] = levels
    if conditions is None:
        # A finer column may have made an earlier one redundant.
        for key in [key for key in columns if key not in requested_columns]:
            other_columns = [items, *(levels for other, levels in columns.items() if other != key)]
            if not _is_standard_factor(key, columns[key]) and not _is_informative(
                columns[key], other_columns
            ):
                del columns[key]
    return columns


def _split_into_factors(conditions: pl.Series, names: list[str]) -> FactorColumns:
    """Return a factor for each part of the conditions if the parts are crossed, or else a single factor."""
    parts = {condition: split_condition(condition) for condition in conditions.unique(maintain_order=True)}
    if len(set(map(len, parts.values()))) == 1 and len(names) != 1:
        level_counts = [len(set(levels)) for levels in zip(*parts.values(), strict=True)]
        indices = [index for index, count in enumerate(level_counts) if count > 1]
        if len(indices) == len(names) or (not names and math.prod(level_counts) == len(parts)):
            default_names = (
                [f"factor_{n}" for n in range(1, len(indices) + 1)] if len(indices) > 1 else ["version"]
            )
            return {
                name: conditions.replace_strict({condition: parts[condition][index] for condition in parts})
                for name, index in zip(names or default_names, indices, strict=True)
            }
    if len(names) > 1:
        raise GardenpathError(
            f"--factor: {', '.join(names)} are not columns of the items, and the conditions "
            f"({', '.join(parts)}) don't have {len(names)} parts"
        )
    return {names[0] if names else "version": conditions}
