"""The presentation order of regions that have names, such as verb."""

import re
from collections.abc import Sequence

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.roles import normalize_name
from gardenpath.importing.schema import IS_TIMED, POSITION
from gardenpath.importing.source_table import SourceTable

# The prefixes of names that imply their region's position, in that order.
ORDERED_PREFIXES = ("pre(?!p|d)", "crit|disamb", "post|spill", "final|wrap")


def order_named_regions(
    table: SourceTable, rows: pl.DataFrame, trial_key: list[str], regions: Sequence[str]
) -> pl.DataFrame:
    """Set POSITION from the order of `regions` or, if that is empty, from the order of each trial's rows."""
    region, position = pl.col("region"), pl.col(POSITION)
    if requested_names := list(map(normalize_name, regions)):
        positions = {
            text: requested_names.index(name) + 1
            for text in rows["region"].unique()
            if (name := normalize_name(text)) in requested_names
        }
        reason = "rows of regions that --regions doesn't name"
        rows = table.drop_rows(rows, IS_TIMED & ~region.is_in(list(positions)), reason)
        return rows.with_columns(
            region.replace_strict(positions, default=None, return_dtype=pl.Int32).alias(POSITION)
        )
    readings = rows.filter(IS_TIMED).unique([*trial_key, "region"], keep="first", maintain_order=True)
    readings = readings.with_columns(pl.int_range(pl.len()).over(trial_key).alias(POSITION))
    order = readings.group_by("condition", "region", maintain_order=True).agg(position.mean())
    order = order.with_columns(position.rank("ordinal").over("condition").cast(pl.Int32))
    names = order.filter(condition=order["condition"][0]).sort(POSITION)["region"].to_list()
    ranks = readings.drop(POSITION).join(order, on=["condition", "region"], maintain_order="left")
    is_shuffled = ranks.select((position.diff().over(trial_key) < 0).mean().fill_null(0) > 0.1).item()
    trial = pl.struct(trial_key)
    is_interleaved = readings.select(trial.rle().len() > 1.5 * trial.n_unique()).item()
    if is_shuffled or not _is_order_reliable(names, is_interleaved, table.is_unpivoted):
        raise GardenpathError(
            f"{table.name}: the rows don't show the order of the regions; specify it with --regions A,B,C "
            f"(found: {', '.join(order['region'].unique().sort())})"
        )
    if order["region"].n_unique() > 1:
        table.report.details.append(
            f"regions are in the order of their rows ({', '.join(names)}); --regions A,B,C gives another"
        )
    return rows.drop(POSITION).join(order, on=["condition", "region"], how="left", maintain_order="left")


def _is_order_reliable(names: list[str], is_interleaved: bool, is_unpivoted: bool) -> bool:
    """Distrust a table that was sorted or stacked by region, unless `names` confirm their order."""
    words = [re.sub(r"[\W\d_]", "", name.casefold()) for name in names]
    ranks = [rank for word in words for rank, prefix in enumerate(ORDERED_PREFIXES) if re.match(prefix, word)]
    numbers = [int(re.sub(r"\D", "", name) or 0) for name in names]
    if ranks != sorted(ranks):
        return False
    if len(set(words)) == 1:
        return numbers == sorted(numbers)
    is_sorted = sorted(words) == words or (len(words) > 2 and sorted(words) == words[::-1])
    return len(ranks) == len(names) or not (is_interleaved or (is_sorted and not is_unpivoted))
