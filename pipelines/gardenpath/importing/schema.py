"""The columns that pass between the importer's modules.

A file's own columns are text. After column mapping, those that have a role are named as in `roles.ROLES`.
Internal columns start with an underscore. Any that is not declared here is private to the function or
reader that adds it, and is dropped there.
"""

import polars as pl

from gardenpath.studies.table_files import ROW_NUMBER

# Every table has ROW_NUMBER, which continues through its files, and this index in `SourceTable.files`.
FILE_INDEX = "_file"

# A reader may add these. A missing flag is false.
# The trial, in a log that has every trial complete and in presentation order.
TRIAL_ID = "_trial_id"
# The display that contained a word, if a trial has several and each restarts its positions.
DISPLAY_INDEX = "_display_index"
# The session or submission, if a file contains several.
SESSION_ID = "_session_id"
# The row has a response and no reading.
IS_UNTIMED = "_is_untimed"
# The row's `correct` is a score. Normalization computes this for every table.
IS_SCORED = "_is_scored"
# The positions only enumerate the trial's times, of which the first may belong to a blank screen.
IS_ENUMERATED = "_is_enumerated"
# The trial is not one of the experiment's items.
IS_NON_ITEM = "_is_non_item"
# The score of the choice at one word of a maze, as text.
WORD_SCORE = "_word_score"
# The name of the input element that took a response which may not be an answer, such as a key press. It is
# empty for the answer to a scored question, and UNSCORED_QUESTION for the response to another question.
RESPONSE_ELEMENT = "_response_element"
UNSCORED_QUESTION = "rating"
# Numeric responses to the row's element are points on a scale.
IS_SCALE = "_is_scale"
# The response is a judgment, so a number or one of two labels is a rating.
IS_JUDGMENT = "_is_judgment"
# The names of the sentence's regions, separated by region marks.
REGION_LABELS = "_region_labels"
# The regions come from tags on single words, and were not displayed as units.
HAS_WORD_TAGS = "_has_word_tags"
READER_COLUMNS = frozenset(
    {ROW_NUMBER, FILE_INDEX, TRIAL_ID, DISPLAY_INDEX, SESSION_ID, IS_UNTIMED, IS_SCORED, IS_ENUMERATED}
    | {IS_NON_ITEM, WORD_SCORE, RESPONSE_ELEMENT, IS_SCALE, IS_JUDGMENT, REGION_LABELS, HAS_WORD_TAGS}
)

# Column mapping adds the sentence's kind, which is null unless a label states it.
LABELLED_KIND = "_labelled_kind"

# Normalization adds these.
# The trial, as the index of its first row.
TRIAL_INDEX = "_trial_index"
# The position of a reading in its trial, from 1, before it is resolved to a word or a region.
POSITION = "_position"
# The name of the row's region, or "".
REGION_NAME = "_region_name"
# The table has this column if its positions may cover only a part of each sentence.
IS_RELATIVE = "_is_relative"
# Identifies the trials that display one sentence, by the TRIAL_INDEX of the first.
TRIAL_TYPE = "_trial_type"
# The region name at each position of a trial type, separated by region marks.
WORD_LABELS = "_word_labels"
# The index of the trial's session among all sessions of the import.
SESSION_INDEX = "_session_index"
# The source of a sentence, while one design is inferred from several tables.
TABLE_INDEX = "_table_index"

IS_TIMED = ~pl.col(IS_UNTIMED)
HAS_TEXT = ~pl.col("text_missing").fill_null(False)
HAS_CRITICAL_MARK = pl.coalesce("critical_word", "critical_region").is_not_null()
# The stored text of a question or an answer key that the files lack.
NOT_RECORDED = "(not recorded)"
