"""The columns of Ibex events that depend on other rows: session, trial, sentence and form fields."""

from dataclasses import replace

import polars as pl

from gardenpath.importing.cells import strip_markup
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.roles import get_role
from gardenpath.importing.schema import IS_SCALE, SESSION_ID, TRIAL_ID
from gardenpath.studies.table_files import MAX_COLUMNS, Table, normalize_header

# More distinct questions than this, in judgments that have no sentence, are the sentences themselves.
MAX_PROMPTS = 8
# The numbers of a Selector or a Key may also encode pictures or colors.
SCALE_TYPES = ["", "Scale", "Controller-Question", "Controller-AcceptabilityJudgment"]
SCALE_NAME = "(?i)rating|judg|accept|likert|scale|natural|plausib"


def annotate_events(events: Table, rating_element: str) -> Table:
    """Add the columns that options may refer to. `rating_element` is the value of --column rating."""
    session_id = pl.concat_str(ibex.TIME, ibex.IP_HASH, separator=" ")
    rows = events.frame.with_columns(session_id.alias(SESSION_ID))
    rows = _fill_sentences(rows.with_columns(pl.struct(SESSION_ID, ibex.ORDER).hash().alias(TRIAL_ID)))
    events = _pivot_form_fields(replace(events, frame=rows))
    name = pl.col(ibex.ELEMENT_NAME)
    is_scale = pl.col(ibex.ELEMENT_TYPE).is_in(SCALE_TYPES) | name.str.contains(SCALE_NAME)
    rows, headers = (
        events.frame.with_columns((is_scale | (name == rating_element)).alias(IS_SCALE)),
        events.headers,
    )
    if rating_element and rating_element in rows[ibex.ELEMENT_NAME]:
        # With this placeholder, the option names a column, as all others do.
        key = normalize_header(rating_element)
        rows, headers = rows.with_columns(pl.lit("").alias(key)), headers | {key: rating_element}
    return replace(events, frame=rows, headers=headers)


def _fill_sentences(rows: pl.DataFrame) -> pl.DataFrame:
    """Copy each trial's sentence to all its rows."""
    sentence = pl.col(ibex.SENTENCE)
    # Ibex logs "undefined" for a sentence that is HTML, or that is omitted to display it as the question.
    rows = rows.with_columns(
        sentence.replace(["", "undefined"], None).first(ignore_nulls=True).over(TRIAL_ID)
    )
    question = pl.when(ibex.IS_ACCEPTABILITY, ibex.IS_QUESTION).then(ibex.PARAMETER)
    if rows.select(question.filter(sentence.is_null()).n_unique()).item() > MAX_PROMPTS:
        rows = rows.with_columns(sentence.fill_null(question.replace("NULL", None).max().over(TRIAL_ID)))
    return rows.with_columns(sentence.fill_null(""))


def _pivot_form_fields(events: Table) -> Table:
    """Add a column for each form field, with the session's last value."""
    name = pl.col(ibex.ELEMENT_NAME)
    # An element that occurs once in a session, outside any item, is a question about the participant.
    item_keys = [key for key in events.headers if get_role(key) in ("item", "sentence", "condition")]
    is_in_item = pl.any_horizontal(
        pl.col(ibex.GROUP) != "NULL", *(pl.col(key) != "" for key in (ibex.SENTENCE, *item_keys))
    )
    is_single = pl.col(TRIAL_ID).n_unique().over(SESSION_ID, name) == 1
    is_field = ibex.IS_CHOICE & ~ibex.IS_KEY & ~is_in_item & is_single
    rows = events.frame.with_columns(
        pl.when(is_field).then(pl.lit("field")).otherwise(ibex.EVENT_KIND).alias(ibex.EVENT_KIND),
        pl.when(ibex.IS_FIELD).then(ibex.PARAMETER).otherwise(name).alias(ibex.ELEMENT_NAME),
    )
    fields = rows.filter(ibex.IS_FIELD, ~name.str.contains("^(_.*_)?$"))
    fields = fields.select(SESSION_ID, name, value=strip_markup(pl.col(ibex.VALUE)))
    headers, sessions = dict(events.headers), rows.select(pl.col(SESSION_ID).unique())
    for (header,), values in list(fields.group_by(name, maintain_order=True))[:MAX_COLUMNS]:
        key = normalize_header(header)
        if key in headers or get_role(key) not in (None, "participant"):
            key, header = f"form_{key}", f"form_{header}"
        if key and key not in headers:
            headers[key] = header
            last_values = values.unique(SESSION_ID, keep="last").select(
                SESSION_ID, pl.col("value").alias(key)
            )
            sessions = sessions.join(last_values, on=SESSION_ID, how="left")
    if sessions.width > 1:
        rows = rows.hstack(
            rows.select(SESSION_ID).join(sessions, SESSION_ID, maintain_order="left").drop(SESSION_ID)
        )
    return replace(events, frame=rows, headers=headers)
