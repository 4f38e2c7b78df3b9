"""Formats the parts of a finding: rounded numbers, estimates with intervals, and verdicts."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from gardenpath_analysis.database import Record
from gardenpath_analysis.report.tables import format_number, join_words


def describe_direction(row: Record, above: str, below: str, unclear: str) -> str:
    """Return `above` or `below` if the interval `ci_low` to `ci_high` excludes zero, or else `unclear`."""
    low, high = row["ci_low"], row["ci_high"]
    if low is None or high is None or low <= 0 <= high:
        return unclear
    return above if low > 0 else below


def format_figure(value: float) -> str:
    """Format `value` with about two significant digits, and at most three decimals."""
    return format_number(value, _choose_decimals(value))


def format_estimate(row: Record, column: str, unit: str = "", interval: str = "ci") -> str:
    """Format `row[column]` with its interval, as in "13 points [9, 18]".

    The bounds are the columns `{interval}_low` and `{interval}_high`. `unit` includes its leading space.
    """
    low, high = row[f"{interval}_low"], row[f"{interval}_high"]
    if low is None or high is None:
        return f"{format_figure(row[column])}{unit} (no interval)"
    decimals = _choose_decimals(max(abs(low), abs(high)))
    estimate = format_number(row[column], decimals)
    return f"{estimate}{unit} [{_format_bound(low, decimals)}, {_format_bound(high, decimals)}]"


def join_verdicts(verdicts: Iterable[tuple[str, str]], template: str) -> str:
    """Join one clause for each distinct verdict, as in "lower the accuracy of a and b, but raise ...".

    `verdicts` has pairs of a verdict and a name. `template` is a clause with `{verdict}` and `{names}`.
    """
    names_by_verdict = defaultdict(list)
    for verdict, name in verdicts:
        names_by_verdict[verdict].append(name)
    *leading_clauses, last_clause = (
        template.format(verdict=verdict, names=join_words(names))
        for verdict, names in names_by_verdict.items()
    )
    return ", ".join([*leading_clauses, f"but {last_clause}"]) if leading_clauses else last_clause


def format_range(values: pl.Series) -> str:
    low, high = format_figure(min(values)), format_figure(max(values))
    return low if low == high else f"{low} to {high}"


def format_identifier(name: str) -> str:
    return name.replace("_", " ")


def format_predictor(row: Record) -> str:
    """Format the `predictor` and `model_name` of `row`, as in "signalling fraction (bert-base-cased)"."""
    predictor = format_identifier(row["predictor"])
    return f"{predictor} ({row['model_name']})" if row["model_name"] else predictor


def get_unit(row: Record) -> str:
    """Return the `value_unit` of `row` with a leading space, or "" if it has none."""
    return f" {row['value_unit']}" if row["value_unit"] else ""


def format_count(count: int, total: int) -> str:
    """Format `count` out of `total` as "both", "all 3", "1 of 3" or "none of 3"."""
    if count == total > 1:
        return "both" if total == 2 else f"all {total}"
    return f"{count or 'none'} of {total}"


def _format_bound(bound: float, decimals: int) -> str:
    """Format `bound` with `decimals`, or with more if a nonzero bound would round to zero."""
    is_rounded_to_zero = bound != 0 and round(bound, decimals) == 0
    return format_figure(bound) if is_rounded_to_zero else format_number(bound, decimals)


def _choose_decimals(value: float) -> int:
    if value == 0:
        return 0
    return next((decimals for decimals, minimum in enumerate((10, 1, 0.1)) if abs(value) >= minimum), 3)
