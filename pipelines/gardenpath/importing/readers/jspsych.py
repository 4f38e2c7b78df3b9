"""jsPsych's data, as CSV or JSON: a row for each screen, which may be a word, a question or instructions."""

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_flag, get_text, is_missing, parse_boolean, strip_markup
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.readers.layouts import convert_to_long
from gardenpath.importing.readers.layouts.lists import NUMBER_LIST
from gardenpath.importing.readers.layouts.wide import find_time_columns
from gardenpath.importing.readers.reader import InputFile, Reader
from gardenpath.importing.roles import POSITION_ROLES
from gardenpath.importing.schema import FILE_INDEX, IS_NON_ITEM, IS_SCORED, IS_TIMED, IS_UNTIMED, TRIAL_ID
from gardenpath.importing.source_table import SourceTable, TableProperties
from gardenpath.studies.table_files import ROW_NUMBER

MASK = r"(^|\s)[_–—-]{2,}[.,?!]?(\s|$)"
MASKED_TOKEN = r"^[_–—|-]+[.,?!]?$"
# Columns that are private to this reader.
SCREEN_TEXT = "_screen_text"
IS_FULLY_MASKED = "_is_fully_masked"


def _has_jspsych_headers(file: InputFile) -> bool:
    keys = file.headers.keys()
    return {"trial_type", "trial_index"} <= keys and not keys.isdisjoint({"rt", "time_elapsed"})


def _hide_screen_columns(table: SourceTable, options: MappingOptions) -> SourceTable:
    """Exclude `trial_index` and `stimulus` from role assignment: they describe screens, not trials."""
    table.mark_used("trial_index", use="trial order")
    table.mark_used("stimulus", use="text")
    hidden_keys = {"trial_index", "stimulus"} - {header.casefold() for header in options.columns.values()}
    screen_text = strip_markup(get_text(table.frame, *hidden_keys & {"stimulus"}))
    rows = table.frame.with_columns(screen_text.alias(SCREEN_TEXT))
    return table.replace_frame(rows.drop(hidden_keys, strict=False))


def _convert_rows(table: SourceTable, options: MappingOptions) -> SourceTable:
    rows = table.frame
    rows = rows.with_columns(parse_boolean(get_text(rows, "correct")).is_not_null().alias(IS_SCORED))
    if "participant" in table.headers:
        # An id may be logged only from the screen on which it is entered.
        logged_id = pl.when(~is_missing(pl.col("participant"))).then("participant")
        rows = rows.with_columns(logged_id.forward_fill().backward_fill().over(FILE_INDEX).fill_null(""))
    table = table.replace_frame(rows)
    has_screen_per_sentence = (
        rows.select(get_text(rows, "value").str.contains(NUMBER_LIST).any()).item()
        or find_time_columns(table)
        or (options.regions and not table.position_role)
    )
    if not has_screen_per_sentence:
        return _group_into_trials(_extract_words(table))
    table = convert_to_long(table, options)
    # A screen that has all of a sentence's times displays the sentence.
    if (
        "sentence" not in table.headers
        and table.frame.filter(IS_TIMED)[SCREEN_TEXT].str.contains(r"\w \w").all()
    ):
        sentence = pl.when(IS_UNTIMED).then(pl.lit("")).otherwise(SCREEN_TEXT)
        table = table.replace_frame(table.frame.with_columns(sentence=sentence), sentence="stimulus")
    return _group_into_trials(table)


def _extract_words(table: SourceTable) -> SourceTable:
    """Identify the screens that are readings. In a moving window, the word is the unmasked text."""
    rows, text, is_scored = table.frame, pl.col(SCREEN_TEXT), pl.col(IS_SCORED)
    is_masked = text.str.replace_all("|", " ", literal=True).str.contains(MASK)
    tokens = text.str.split(" ").list.eval(pl.element().filter(~pl.element().str.contains(MASKED_TOKEN)))
    visible_text = pl.when(is_masked).then(tokens.list.join(" ")).otherwise(text)
    if table.position_role:
        is_reading = ~is_missing(pl.col(table.position_role))
    elif "word" in table.headers:
        is_reading = pl.col("word") != ""
    elif rows.select(is_masked.any()).item():
        is_reading = is_masked
    else:
        # Single words in the center of the screen, between the fixation crosses.
        is_in_item = ~is_missing(get_text(rows, "item")) & ~is_scored & is_missing(get_text(rows, "rating"))
        is_short_text = text.str.contains(r"\w") & (text.str.count_matches(" ") < 4)
        is_reading = is_in_item & is_short_text & ~is_missing(get_text(rows, "value"))
    # A question may be logged with the position of the last word.
    is_question = is_scored & ~(is_scored | ~is_reading).all() & ~is_masked
    is_question &= is_missing(get_text(rows, "word")) | text.str.ends_with("?")
    word = pl.col("word") if "word" in table.headers else visible_text
    rows = rows.with_columns((~is_reading | is_question).alias(IS_UNTIMED), word=word)
    if rows[IS_UNTIMED].all():
        rows = rows.with_columns(sentence=get_text(rows, "sentence", SCREEN_TEXT))
        rows = rows.drop("word", "value", *POSITION_ROLES, strict=False)
        return table.replace_frame(rows, sentence=table.headers.get("sentence", "stimulus"))
    word = pl.col("word")
    rows = rows.with_columns((IS_TIMED & is_masked & (word == "")).alias(IS_FULLY_MASKED))
    # A window that logs the entire sentence at each step doesn't identify the word.
    if rows.filter(IS_TIMED).select((word == word.shift()).mean().fill_null(0) > 0.5).item():
        return table.replace_frame(rows.drop("word"))
    return table.replace_frame(rows, word=table.headers.get("word", "stimulus"))


def _drop_unused_screens(table: SourceTable) -> pl.DataFrame:
    rows = table.frame
    response = get_text(rows, "response")
    has_response = pl.col(IS_SCORED) | ~is_missing(get_text(rows, "rating"))
    has_response |= (
        ~is_missing(response) & ~is_missing(get_text(rows, "item")) & ~response.str.starts_with("{")
    )
    is_unused = ~IS_TIMED & ~has_response
    for plugin in rows.filter(is_unused)["trial_type"].unique(maintain_order=True):
        reason = f"{plugin} screens with no word and no answer"
        rows = table.drop_rows(rows, is_unused & (pl.col("trial_type") == plugin), reason)
    if rows.is_empty():
        raise GardenpathError(
            f"{table.name}: no screen has an item and a word or an answer; name the columns with "
            f"--column {table.header_listing}"
        )
    return rows


def _group_into_trials(table: SourceTable) -> SourceTable:
    """Start a trial at each reading with a new item or an earlier position. Responses join the last trial."""
    rows = _drop_unused_screens(table)
    labels = (get_text(rows, role) for role in ("participant", "item", "condition", "sentence"))
    key = pl.concat_str(FILE_INDEX, *labels, separator="\t")
    position = get_text(rows, table.position_role or "").str.extract("([0-9]+)").cast(pl.Int64, strict=False)
    last_key, last_position = (
        pl.when(IS_TIMED).then(value).shift().forward_fill() for value in (key, position)
    )
    is_fully_masked = get_flag(rows, IS_FULLY_MASKED)
    is_start = key.ne_missing(last_key) | (position <= last_position).fill_null(False) | is_fully_masked
    is_start = IS_TIMED & (is_start | (position.is_null() & ~IS_TIMED.shift()))
    if not rows.select(IS_TIMED.any()).item():
        is_start = key.ne_missing(key.shift())
    trial_id = pl.concat_str(is_start.fill_null(True).cum_sum(), FILE_INDEX, separator=" ")
    rows = rows.with_columns(trial_id.alias(TRIAL_ID))
    rows = table.drop_rows(rows, is_fully_masked, "screens with every word masked")
    if table.position_role is None and "value" in table.headers:
        rows = rows.with_columns(region=IS_TIMED.cum_sum().over(TRIAL_ID).cast(pl.String))
        table = table.replace_frame(rows, region="region")
    question, item = strip_markup(get_text(rows, "question")).replace("false", ""), get_text(rows, "item")
    is_question_screen = ~IS_TIMED & ("value" in table.headers) & (question == "")
    rows = rows.with_columns(
        ((item == "") & (item != "").any()).alias(IS_NON_ITEM),
        # The key that advances to the next word is not an answer, but its row may have the trial's score.
        response=pl.when(IS_TIMED).then(pl.lit("")).otherwise(get_text(rows, "response")),
        question=pl.when(is_question_screen).then(SCREEN_TEXT).otherwise(question),
    )
    return table.replace_frame(
        rows.drop(SCREEN_TEXT, IS_FULLY_MASKED, strict=False).sort(ROW_NUMBER, maintain_order=True),
        response=table.headers.get("response", "response"),
        question=table.headers.get("question", "stimulus"),
    )


PROPERTIES = TableProperties(
    "jsPsych data",
    preprocess=_hide_screen_columns,
    postprocess=_convert_rows,
    has_session_files=True,
    has_file_per_participant=True,
)
READER = Reader(detect=_has_jspsych_headers, read=lambda file: [file.create_source_table(PROPERTIES)])
