"""The events of PennController's input elements, such as Key, Scale and Selector."""

import polars as pl

from gardenpath.importing.cells import parse_integer
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.schema import TRIAL_ID
from gardenpath.importing.source_table import SourceTable

NAME, VALUE, EVENT_TIME = pl.col(ibex.ELEMENT_NAME), pl.col(ibex.VALUE), pl.col(ibex.EVENT_TIME)


def drop_superseded_choices(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Drop the extra rows of an element that logs all events: earlier choices, and later keys' presses."""
    rows = rows.with_row_index("_index")
    element = pl.struct(TRIAL_ID, ibex.ELEMENT_NUMBER, ibex.ELEMENT_TYPE, NAME)
    logs_all_keys = (pl.col(ibex.PARAMETER) == "Key") & (NAME.n_unique().over(TRIAL_ID, ibex.IS_KEY) > 1)
    predicates = {
        "presses that belong to a later Key": logs_all_keys & ~element.is_first_distinct(),
        "choices that were changed": ~ibex.IS_KEY & EVENT_TIME.ne(EVENT_TIME.last().over(element)),
    }
    choices = rows.filter(ibex.IS_CHOICE)
    for reason, predicate in predicates.items():
        rows = table.drop_rows(
            rows, pl.col("_index").is_in(choices.filter(predicate)["_index"].implode()), reason
        )
    # Older versions log the code of the space bar.
    value = pl.when(ibex.IS_KEY & (VALUE == "32")).then(pl.lit("")).otherwise(VALUE)
    return rows.drop("_index").with_columns(value.alias(ibex.VALUE))


def convert_key_presses(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Convert a series of Key presses to readings, each timed from the preceding press."""
    is_press = ibex.IS_KEY & ibex.IS_CHOICE & (EVENT_TIME != "Never")
    if not rows.select(is_press.any()).item():
        return rows
    stem = NAME.str.replace(r"[\W_]*[0-9].*", "")
    is_same_key = VALUE.n_unique().over(TRIAL_ID, stem, is_press) == 1
    is_series = (
        (is_press.sum().over(TRIAL_ID, stem) >= 3) & is_same_key & ~ibex.IS_READING.any().over(TRIAL_ID)
    )
    presses = rows.with_columns(
        _is_reading=is_press & is_series,
        _timestamp=EVENT_TIME.cast(pl.Float64, strict=False),
        _key_number=parse_integer(NAME.str.extract("([0-9]+)")),
    )
    if not presses["_is_reading"].any():
        return rows
    is_reading, timestamp, key_number = pl.col("_is_reading"), pl.col("_timestamp"), pl.col("_key_number")
    first_press = timestamp.filter(is_reading).min().over(TRIAL_ID)
    # The first word appears at the last event that is logged before its key press.
    onset = pl.when(~is_reading & (timestamp < first_press)).then(timestamp).max().over(TRIAL_ID)
    presses = presses.with_columns(_onset=onset)
    previous_press = (
        pl.when(is_reading).then(timestamp).shift().over(TRIAL_ID, is_reading, order_by=timestamp)
    )
    duration = timestamp - previous_press.fill_null(pl.col("_onset"))
    # The numbers in the elements' names leave gaps for regions that a sentence lacks.
    is_numbered = key_number.filter(is_reading).drop_nulls().n_unique().over(
        TRIAL_ID
    ) == is_reading.sum().over(TRIAL_ID)
    position = (
        pl.when(is_numbered).then(key_number).otherwise(timestamp.rank("ordinal").over(TRIAL_ID, is_reading))
    )
    table.report.details.append("times are those between presses of Key elements")
    reading_columns = {
        ibex.EVENT_KIND: pl.lit("reading"),
        ibex.READING_TIME: duration.cast(pl.String).fill_null(""),
        ibex.PARAMETER: position.cast(pl.String),
    }
    presses = presses.with_columns(
        pl.when(is_reading).then(value).otherwise(key).alias(key) for key, value in reading_columns.items()
    )
    is_start = is_reading & (pl.col(ibex.PARAMETER) == "0")
    return table.drop_rows(presses, is_start, "key presses that start a trial").select(rows.columns)
