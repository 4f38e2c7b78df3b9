"""Classification of a table by the roles of its columns."""

from gardenpath.errors import GardenpathError
from gardenpath.importing.columns import find_region_columns, find_sentence_columns, list_unmapped_columns
from gardenpath.importing.options import MappingOptions
from gardenpath.importing.roles import MISSING_POSITION_MESSAGE, POSITION_ROLES, RESPONSE_ROLES, VALUE_ROLES
from gardenpath.importing.source_table import Content, SourceTable


def classify_table(table: SourceTable, options: MappingOptions) -> Content:
    roles = table.headers.keys()
    has_positions, has_values = roles & POSITION_ROLES, roles & VALUE_ROLES
    has_participants = "participant" in roles
    has_sentence_key = roles & {"item", "condition", "sentence"}
    if {"predictor", "value"} <= roles:
        return Content.PREDICTORS
    if has_participants:
        has_repeated_values = has_values and not table.frame["participant"].is_unique().all()
        if not (has_repeated_values or has_positions or roles & {"item", "sentence"} or table.is_trial_log):
            return Content.PARTICIPANTS
    if (has_values and has_positions) or (has_participants and roles & RESPONSE_ROLES):
        return Content.TRIALS
    if not has_participants and not (has_positions and "word" in roles):
        if (
            "sentence" in roles
            or find_region_columns(table, options.regions)
            or find_sentence_columns(table, options.wide, options.regions)
        ):
            return Content.ITEMS
        if {"item", "question"} <= roles:
            return Content.QUESTIONS
        if "item" in roles and not has_positions and not _has_unmapped_sentences(table):
            return Content.NORMS
    message = "no column of sentences; name it with --column sentence=NAME, --wide A,B or --regions A,B,C"
    if has_values and (has_participants or has_sentence_key):
        message = MISSING_POSITION_MESSAGE
    elif has_participants and has_sentence_key and not has_positions and options.keep:
        return Content.TRIALS
    elif has_positions or has_participants:
        message = (
            "no column of values; name it with --column value=NAME for reading times, --column gaze=NAME or "
            "another measure for eye-tracking, --column rating=NAME, --column response=NAME or "
            "--predictor NAME"
        )
    raise GardenpathError(f"{table.name}: {message} {table.header_listing}")


def _has_unmapped_sentences(table: SourceTable) -> bool:
    sample = table.frame.head(20)
    return any(sample[key].str.contains(r"\w \w.*[.?!]$").all() for key in list_unmapped_columns(table))
