"""Conversion of Ibex events to readings and responses with the importer's columns."""

from dataclasses import replace

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing import schema
from gardenpath.importing.cells import get_text, is_missing, parse_integer, strip_markup
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.ibex import columns as ibex
from gardenpath.importing.readers.ibex.design import infer_items_and_conditions
from gardenpath.importing.readers.ibex.elements import convert_key_presses, drop_superseded_choices
from gardenpath.importing.roles import ROLES, get_role
from gardenpath.importing.schema import FILE_INDEX, SESSION_ID, TRIAL_ID
from gardenpath.importing.source_table import SourceTable
from gardenpath.studies.table_files import normalize_header

# The roles that a logged column may have. Times and responses come from the elements.
LOGGED_ROLES = {"item", "condition", "kind", "participant", "question", "correct_answer", "sentence"}
LOGGED_ROLES |= {"critical_word", "critical_region", "context", "question_type"}
PARAMETER, VALUE = pl.col(ibex.PARAMETER), pl.col(ibex.VALUE)


def infer_id_role(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Decide from its values whether a logged `id` is the participant or the item."""
    if "id" not in table.headers or "id" in map(normalize_header, options.columns.values()):
        return table
    id_counts = table.frame.group_by(SESSION_ID).agg(pl.col("id").n_unique())
    role = "item" if id_counts.select(pl.col("id").median() > 3).item() else "participant"
    return table if role in map(get_role, table.headers) else replace(table, default_columns={role: "id"})


def convert_events(table: SourceTable, options: MappingOptions) -> SourceTable:
    table = _unassign_builtin_roles(table)
    content = pl.struct(
        *(ibex.IP_HASH, ibex.ORDER, ibex.ELEMENT_NUMBER, ibex.ELEMENT_NAME),
        *(ibex.PARAMETER, ibex.VALUE, ibex.EVENT_TIME, ibex.READING_TIME),
    )
    rows = table.frame.with_columns(
        pl.struct(FILE_INDEX, TRIAL_ID).hash().alias(TRIAL_ID), _content=content.hash()
    )
    content_hash = pl.col("_content")
    table = _assign_participants(table.replace_frame(_drop_resent_submissions(table, rows, content_hash)))
    rows = _drop_unused_events(table, convert_key_presses(table, drop_superseded_choices(table, table.frame)))
    # PennController may log an element's rows once for each time that it was set up.
    is_duplicate = ~pl.col(TRIAL_ID).xor(content_hash).is_first_distinct()
    rows = table.drop_rows(rows, is_duplicate, "rows that repeat another exactly").drop("_content")
    return _replace_event_columns(table, _number_words(table, rows))


def _unassign_builtin_roles(table: SourceTable) -> SourceTable:
    """Rename logged columns whose role is not in LOGGED_ROLES. `answer` or `correct` is the answer key."""
    new_keys = {key: f"{key} 2" for key in table.headers if key in ROLES and key not in LOGGED_ROLES}
    answer_key = next((key for key in ("answer", "correct") if key in new_keys), None)
    if answer_key and "correct_answer" not in table.headers:
        new_keys[answer_key] = "correct_answer"
    new_headers = {new_key: table.headers[key] for key, new_key in new_keys.items()}
    return table.replace_frame(table.frame.rename(new_keys), **new_headers)


def _drop_resent_submissions(table: SourceTable, rows: pl.DataFrame, content_hash: pl.Expr) -> pl.DataFrame:
    """Drop a submission that repeats another, because it was sent again or is in two downloads."""
    # Participants who share an IP address may give equal answers, but not with equal times.
    row_hash = pl.struct(content_hash, ibex.ANSWER_TIME).hash()
    submission = pl.struct(FILE_INDEX, SESSION_ID)
    submissions = rows.group_by(FILE_INDEX, SESSION_ID, maintain_order=True).agg(
        checksum=row_hash.bitwise_xor() + row_hash.sum()
    )
    duplicates = submissions.filter(~pl.col("checksum").is_first_distinct()).select(submission).to_series()
    if duplicates.is_empty():
        return rows
    return table.drop_rows(
        rows, submission.is_in(duplicates.implode()), "rows of submissions that came twice"
    )


def _assign_participants(table: SourceTable) -> SourceTable:
    """Use a logged id, or else the session, since participants who share an IP address share its hash."""
    rows = table.frame
    if "participant" in table.headers:
        logged_id = pl.col("participant").replace(["", table.headers["participant"]], None)
        session_ids = rows.group_by(SESSION_ID).agg(logged_id.drop_nulls().unique())["participant"]
        # An id that changes within a session is an item's. One that all sessions share is a placeholder.
        id_count = rows.select(logged_id.drop_nulls().n_unique()).item()
        if (session_ids.list.len() <= 1).all() and (
            id_count > 1 or id_count == rows[ibex.IP_HASH].n_unique()
        ):
            participant = pl.coalesce(logged_id.first(ignore_nulls=True).over(SESSION_ID), SESSION_ID)
            return table.replace_frame(rows.with_columns(participant=participant))
        table = table.replace_frame(rows.drop("participant"))
        table = replace(table, replaced_ids=frozenset(rows["participant"].unique()))
    table.report.details.append("each submission is a participant")
    return table.replace_frame(rows.with_columns(participant=SESSION_ID))


def _drop_unused_events(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    element_type = pl.when(pl.col(ibex.ELEMENT_TYPE) == "").then(ibex.CONTROLLER).otherwise(ibex.ELEMENT_TYPE)
    is_timeout = (pl.col(ibex.EVENT_TIME) == "Never") | (ibex.IS_QUESTION & (VALUE == "NULL"))
    rules = [
        (PARAMETER.is_in(["_Trial_", "_Header_", "_Footer_"]), pl.lit("marks of a trial's start or end")),
        (ibex.IS_FIELD, pl.lit("fields of forms (see the columns above)")),
        (pl.col(ibex.EVENT_KIND) == "", element_type + " rows, which are not times or answers"),
        (is_timeout, pl.lit("questions that got no answer in time")),
        (ibex.IS_CHOICE & (VALUE == ""), pl.lit("presses of the space bar, and empty fields")),
    ]
    is_unused = pl.any_horizontal(pl.col(ibex.EVENT_KIND) == "shown", *(predicate for predicate, _ in rules))
    first_reason = pl.coalesce(pl.when(predicate).then(reason) for predicate, reason in rules)
    reasons = rows.lazy().filter(is_unused).select(first_reason).collect().to_series()
    table.report.dropped_rows.update(dict(reasons.drop_nulls().value_counts(sort=True).rows()))
    rows = rows.filter(~is_unused)
    if rows.is_empty():
        raise GardenpathError(
            f"{table.name}: has no times from DashedSentence, Maze or Key elements, and no responses"
        )
    return rows


def _number_words(table: SourceTable, rows: pl.DataFrame) -> pl.DataFrame:
    """Add DISPLAY_INDEX. Drop the empty words that extra spaces log, and renumber the others."""
    number, trial_id = parse_integer(PARAMETER), pl.col(TRIAL_ID)
    table.reject_rows(rows, ibex.IS_READING & number.is_null(), f"the word number is {{{ibex.PARAMETER}}}")
    rows = rows.with_columns(_position=pl.when(ibex.IS_READING).then(number))
    position = pl.col("_position")
    is_new_display = (trial_id.shift() != trial_id) | (position <= position.shift().forward_fill())
    rows = rows.with_columns(is_new_display.fill_null(False).cum_sum().alias(schema.DISPLAY_INDEX))
    is_empty = ibex.IS_READING & (VALUE == "") & ~ibex.IS_KEY
    if rows.select(is_empty.any()).item():
        new_number = (number - is_empty.cum_sum().over(schema.DISPLAY_INDEX)).cast(pl.String)
        rows = rows.with_columns(
            pl.when(ibex.IS_READING).then(new_number).otherwise(PARAMETER).alias(ibex.PARAMETER)
        )
    return table.drop_rows(rows.drop("_position"), is_empty, "empty words")


def _replace_event_columns(table: SourceTable, rows: pl.DataFrame) -> SourceTable:
    item, condition = infer_items_and_conditions(table, rows)
    score, empty = pl.col(ibex.SCORE).replace("NULL", ""), pl.lit("")
    is_md5 = pl.col(ibex.SENTENCE).str.contains("^[0-9a-f]{32}$")
    displayed_text = pl.when(~is_md5).then(ibex.SENTENCE).fill_null("")
    sentence = get_text(rows, "sentence").replace("", None).fill_null(displayed_text)
    question = (
        pl.when(ibex.IS_QUESTION).then(PARAMETER.replace("NULL", "")).otherwise(get_text(rows, "question"))
    )
    question_element = (
        pl.when(ibex.IS_QUESTION & (score == "")).then(pl.lit(schema.UNSCORED_QUESTION)).otherwise(empty)
    )
    is_word = ibex.IS_READING & ~ibex.IS_KEY
    is_non_item = ((item == "") & (item != "").any()) | (is_missing(condition) & ~is_missing(condition).all())
    # Only its order in the script identifies a judgment that has no group and no text.
    is_anonymous = ibex.IS_ACCEPTABILITY & (item == "") & (displayed_text == "")
    rows = rows.with_columns(
        (~ibex.IS_READING).alias(schema.IS_UNTIMED),
        ibex.IS_KEY.alias(schema.IS_ENUMERATED),
        ibex.IS_ACCEPTABILITY.alias(schema.IS_JUDGMENT),
        pl.when(ibex.IS_CHOICE)
        .then(ibex.ELEMENT_NAME)
        .otherwise(question_element)
        .alias(schema.RESPONSE_ELEMENT),
        is_non_item.alias(schema.IS_NON_ITEM),
        item=pl.when(is_anonymous).then("no" + pl.col(ibex.ORDER)).otherwise(item),
        condition=condition,
        label=get_text(rows, "label", ibex.LABEL),
        sentence=pl.when(is_word.any().over(TRIAL_ID)).then(empty).otherwise(strip_markup(sentence)),
        word=pl.when(is_word).then(strip_markup(VALUE)).otherwise(empty),
        value=ibex.READING_TIME,
        measure=pl.when(pl.col(ibex.MAZE_SIDE) == "").then(pl.lit("self_paced")).otherwise(pl.lit("maze")),
        question=strip_markup(question),
        response=pl.when(ibex.IS_READING).then(empty).otherwise(strip_markup(VALUE)),
        correct=score,
    )
    position_role = (
        "region" if rows.select(ibex.IS_KEY.filter(ibex.IS_READING).all()).item() else "word_index"
    )
    new_keys = ["participant", "item", "condition", "label", "sentence", "question", "response", "correct"]
    if rows.select(ibex.IS_READING.any()).item():
        new_keys += [position_role, "word", "value", "measure"]
    rows = rows.with_columns(PARAMETER.alias(position_role))
    unused_roles = ROLES.keys() - new_keys - table.headers.keys()
    rows = rows.drop(*unused_roles, *ibex.EVENT_COLUMNS, strict=False)
    return table.replace_frame(rows, **{key: table.headers.get(key, key) for key in new_keys})
