"""The columns of an Ibex event, which is one row of a results file. They are private to this reader."""

import polars as pl

from gardenpath.importing.schema import SESSION_ID, WORD_SCORE

# A row before it is parsed: its text, and its index among the rows.
LINE, LINE_INDEX = "_line", "_line_index"

# The first seven columns have varying names, so they are identified by index. ORDER is not the item.
TIME, IP_HASH, CONTROLLER, ORDER = "_time", "_hash", "_controller", "_order"
ELEMENT_NUMBER, LABEL, GROUP = "_number", "_label", "_group"
FIXED_COLUMNS = (TIME, IP_HASH, CONTROLLER, ORDER, ELEMENT_NUMBER, LABEL, GROUP)
# PennController's next five. Other controllers have only PARAMETER and VALUE.
ELEMENT_TYPE, ELEMENT_NAME, PARAMETER, VALUE, EVENT_TIME = "_type", "_name", "_parameter", "_value", "_event"
PENN_COLUMNS = (ELEMENT_TYPE, ELEMENT_NAME, PARAMETER, VALUE, EVENT_TIME)
# Columns of particular controllers, by the prefix of their names.
READING_TIME, SCORE, MAZE_SIDE, ANSWER_TIME, SENTENCE = "_rt", "_scored", "_side", "_answer_time", "_sentence"
CONTROLLER_COLUMNS = {
    "reading_time": READING_TIME,
    "whether_or_not_answer_was_correct": SCORE,
    "word_on": MAZE_SIDE,
    "time_taken": ANSWER_TIME,
    "sentence_or_sentence_md5": SENTENCE,
}
# What the row records: reading, question, choice, field, shown (a displayed sentence), or "" for the others.
EVENT_KIND = "_role"
EVENT_COLUMNS = (*FIXED_COLUMNS, *PENN_COLUMNS, *CONTROLLER_COLUMNS.values(), EVENT_KIND)

# The user's SQL refers to each column by its name without the underscore.
SQL_ALIASES = {column[1:]: column for column in EVENT_COLUMNS} | {"sitting": SESSION_ID, "chose": WORD_SCORE}

IS_READING = pl.col(EVENT_KIND) == "reading"
IS_QUESTION = pl.col(EVENT_KIND) == "question"
IS_CHOICE = pl.col(EVENT_KIND) == "choice"
IS_FIELD = pl.col(EVENT_KIND) == "field"
IS_KEY = pl.col(ELEMENT_TYPE) == "Key"
IS_ACCEPTABILITY = pl.col(CONTROLLER).str.ends_with("AcceptabilityJudgment")
