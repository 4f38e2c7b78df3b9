"""The order of each participant's trials."""

import polars as pl

from gardenpath.importing.cells import get_text, parse_integer
from gardenpath.importing.schema import SESSION_INDEX
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.format import TRIAL_KEY


def add_trial_order(
    builder: StudyBuilder, table: SourceTable, trials: pl.DataFrame, is_contiguous: bool
) -> None:
    """Add `trials`, a row per trial in file order. `is_contiguous` is false if the file interleaves them."""
    trials = _number_trials(table, trials, is_contiguous).drop_nulls("trial")
    trials = trials.unique(TRIAL_KEY, keep="first", maintain_order=True)
    if builder.allow_replace and "trial" in table.headers:
        builder.tables["trials"] = builder.tables["trials"].join(
            trials, TRIAL_KEY, "anti", maintain_order="left"
        )
    trials = trials.join(builder.tables["trials"], TRIAL_KEY, "anti", maintain_order="left")
    # A later session whose numbers restart continues from the earlier session.
    number, session_rank = pl.col("trial"), pl.col(SESSION_INDEX).rank("dense").over("participant")
    for _, rows in trials.group_by(session_rank, maintain_order=True):
        existing_rows = builder.tables["trials"]
        overlapping_participants = existing_rows.join(rows, on=["participant", "trial"], how="semi")
        earlier_rows = existing_rows.join(overlapping_participants, on="participant", how="semi")
        last_numbers = earlier_rows.group_by("participant").agg(_last_number=number.max())
        rows = rows.join(last_numbers, on="participant", how="left", maintain_order="left")
        offset = pl.col("_last_number") + (number.min().over("participant") == 0)
        builder.add_rows(
            "trials", table, rows.with_columns(number + offset.fill_null(0)).drop("_last_number")
        )


def _number_trials(table: SourceTable, trials: pl.DataFrame, is_contiguous: bool) -> pl.DataFrame:
    """Set `trial` from the file's column, or else from the row order, or else to null."""
    trials = trials.with_columns(trial=parse_integer(get_text(trials, "trial")))
    numbered_trials = trials.drop_nulls("trial")
    # A number that restarts in each block, or that identifies a list, is not the order.
    if (
        numbered_trials.height
        and numbered_trials.n_unique([SESSION_INDEX, "trial"]) > 0.9 * numbered_trials.height
    ):
        table.mark_used("trial", use="trial order")
        return trials
    if not table.is_trial_log and (not is_contiguous or _is_sorted(trials)):
        table.report.details.append(
            "no trial order, as the rows are sorted; name its column with --column trial=NAME"
        )
        return trials.with_columns(trial=pl.lit(None, pl.Int32))
    table.report.details.append("trial order is the order of the rows")
    return trials.with_columns(trial=pl.int_range(1, pl.len() + 1, dtype=pl.Int32).over(SESSION_INDEX))


def _is_sorted(trials: pl.DataFrame) -> bool:
    """Return whether items mostly ascend or conditions are blocked, unlike in a shuffled experiment."""
    item, condition = pl.col("item"), pl.col("condition")
    number, condition_count = item.str.extract("([0-9]+)").cast(pl.Int64, strict=False), condition.n_unique()
    is_text_ascending = item >= item.shift()
    is_number_ascending = pl.coalesce(number >= number.shift(), is_text_ascending)
    is_ascending = pl.max_horizontal(is_number_ascending.mean(), is_text_ascending.mean()) > 0.85
    is_blocked = (
        (condition.rle_id().max() + 1 == condition_count)
        & (condition_count > 1)
        & (pl.len() > 2 * condition_count)
    )
    sessions = trials.group_by(SESSION_INDEX).agg(
        pl.len(), is_sorted=is_ascending | is_blocked, order=item.str.join(" ")
    )
    multi_trial_sessions = sessions.filter(pl.col("len") > 1)
    # Shuffling gives each participant a different order. A single order means that the rows were sorted, or
    # that order is confounded with item.
    has_single_order = multi_trial_sessions.height > 2 and sessions["order"].n_unique() == 1
    return 2 * multi_trial_sessions["is_sorted"].sum() > multi_trial_sessions.height or has_single_order
