"""Variables: further columns, each stored at the level at which it varies."""

from collections.abc import Sequence

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import is_missing
from gardenpath.importing.columns import find_existing_columns
from gardenpath.importing.normalization.design import filter_identifier_characters
from gardenpath.importing.normalization.matching import match_sentences
from gardenpath.importing.normalization.redaction import Redactor, find_personal_columns
from gardenpath.importing.options import TrialOptions
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.format import LEVEL, LEVELS
from gardenpath.studies.settings import RESERVED_NAMES, is_variable_name
from gardenpath.studies.table_files import ROW_NUMBER, normalize_header

VALUE, PARTICIPANT = pl.col("value"), pl.col("participant")


def select_variable_columns(table: SourceTable, keep: Sequence[str]) -> list[str]:
    """Return the columns that `keep` names, except those that are stored already. Reject identifiers."""
    keys = list(dict.fromkeys(find_existing_columns(table, keep)))
    for key in keys:
        is_id_copy = "participant" in table.headers and (table.frame[key] == table.frame["participant"]).all()
        if is_id_copy or key in find_personal_columns(table):
            raise GardenpathError(
                f"--keep {table.headers[key]}: that column identifies participants, and is never stored"
            )
    return [
        key
        for key in keys
        if key not in ("item", "condition", "sentence", "trial") or not _is_used(table, key)
    ]


def add_norms(
    builder: StudyBuilder, table: SourceTable, redactor: Redactor, keep: Sequence[str], options: TrialOptions
) -> None:
    """Add a table with a row per item or sentence: the columns `keep`, or else all that are not personal."""
    if table.headers.keys() & {"condition", *builder.factors}:
        rows = match_sentences(builder, table, options)
    else:
        table.mark_used("item")
        is_unknown = ~pl.col("item").is_in(builder.sentences["item"].implode())
        if table.frame.select(is_unknown.all()).item():
            message = f"the study has no item {table.frame['item'][0]!r}; add the items too"
            raise table.create_error(table.frame[ROW_NUMBER][0], message)
        rows = table.drop_rows(table.frame, is_unknown, "rows of items that the study lacks")
    personal_keys = find_personal_columns(table)
    keys = select_variable_columns(table, keep) or [
        key
        for key in table.headers
        if not (_is_used(table, key) or key in personal_keys or key.startswith("column_"))
    ]
    add_variables(builder, table, rows, keys, redactor)


def add_participant_variables(
    builder: StudyBuilder, table: SourceTable, redactor: Redactor, keep: Sequence[str]
) -> None:
    """Add the columns `keep` of a table with a row per participant."""
    table.mark_used("participant")
    matches = {
        text: builder.participant_key.get_numbers(text) for text in table.frame["participant"].unique()
    }
    ambiguous_ids = [text for text, numbers in matches.items() if len(numbers) > 1]
    table.reject_rows(
        table.frame,
        PARTICIPANT.is_in(ambiguous_ids),
        "several of the study's participants have this row's id",
    )
    numbers_by_id = {text: numbers[0] for text, numbers in matches.items() if numbers}
    if not numbers_by_id:
        raise GardenpathError(
            f"{table.name}: none of these ids is in this machine's key; add the participants' trials in the "
            "same command"
        )
    rows = table.frame.with_columns(
        PARTICIPANT.replace_strict(numbers_by_id, default=None, return_dtype=pl.Int32)
    )
    rows = table.drop_rows(rows, PARTICIPANT.is_null(), "rows of people who have no trials in the study")
    # Any column can identify a participant, whatever its name, so none is stored by default.
    if not (keys := select_variable_columns(table, keep)):
        builder.report.warnings.append(
            f"nothing was stored from {table.name}, since any column of a participant table can identify "
            "people; name those that your analysis needs with --keep A,B"
        )
    add_variables(builder, table, rows.drop("item", "condition", strict=False), keys, redactor)


def add_variables(
    builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame, keys: list[str], redactor: Redactor
) -> None:
    """Add the columns `keys` of `rows`, whose participant, item and condition, if any, are the study's."""
    id_keys = [key for key in LEVELS["trial"] if key in rows.columns and not rows[key].has_nulls()]
    levels = [level for level, level_keys in LEVELS.items() if set(level_keys) <= set(id_keys)]
    for key in keys:
        header = table.headers[key]
        if (name := _derive_variable_name(header)) in builder.factors:
            continue
        if not levels:
            raise GardenpathError(
                f"--keep {header}: the rows of {table.name} have no item and no participant"
            )
        has_value = ~is_missing(pl.col(key)) | (pl.col(key).str.to_lowercase() == "none")
        values = rows.select(ROW_NUMBER, *id_keys, value=pl.when(has_value).then(key))
        values = values.unique([*id_keys, "value"], keep="first", maintain_order=True)
        # A trial's value may be in only one of its rows.
        values = values.filter(VALUE.is_not_null() | VALUE.is_null().all().over(id_keys))
        escaped_header = header.replace("{", "{{").replace("}", "}}")
        message = f"{escaped_header} is {{value}}, but differs in another row of this {levels[-1]}"
        table.reject_rows(
            values,
            ~pl.struct(id_keys).is_first_distinct(),
            f"{message}; a value for each word needs --predictor",
        )
        level = _infer_level(builder, values, name, levels)
        values = values.drop_nulls("value").unique(LEVELS[level], keep="first", maintain_order=True)
        texts = values["value"]
        if texts.str.contains(r"^-?[0-9]+(,[0-9]+)?$").all() and not texts.str.contains(r",[0-9]{3}$").all():
            texts = texts.str.replace(",", ".")
        values = values.select(
            ROW_NUMBER, *LEVELS[level], variable=pl.lit(name), value=redactor.redact_texts(texts)
        )
        builder.add_rows("variables", table, values)
        use = f"{level} variables" if name == normalize_header(header) else f"{level} variables (as {name})"
        table.report.column_uses[header] = " and ".join(
            filter(None, [table.report.column_uses.get(header), use])
        )


def _is_used(table: SourceTable, key: str) -> bool:
    return bool(table.report.column_uses.get(table.headers[key]))


def _derive_variable_name(header: str) -> str:
    name = normalize_header(header)
    if not is_variable_name(name):
        name = "v_" + filter_identifier_characters(name)
    return f"{name}_value" if name in (*RESERVED_NAMES, "trial") else name


def _infer_level(builder: StudyBuilder, values: pl.DataFrame, name: str, levels: list[str]) -> str:
    """Return the variable's level in the study, or else the coarsest of `levels` that `values` confirm."""
    if "condition" in values.columns:
        # Fillers often lack a value that the items have.
        items = builder.experimental_sentences.select("item", "condition", is_item=True)
        values = values.join(items, on=["item", "condition"], how="left").filter(
            pl.col("is_item") | VALUE.is_not_null()
        )
    valid_levels = [
        level
        for level in levels
        if values.n_unique([*LEVELS[level], "value"]) == values.n_unique(LEVELS[level])
    ]
    if (existing_rows := builder.tables["variables"].filter(variable=name)).height:
        level = existing_rows.head(1).select(LEVEL).item()
        if level not in valid_levels:
            raise GardenpathError(
                f"the study has one {name} for each {level}, and these rows don't; keep it under another name"
            )
        return str(level)
    # One participant's trials can't confirm that a value belongs to the item.
    confirmed_levels = (
        level
        for level in valid_levels
        if level == "participant" or values.n_unique(LEVELS[level]) < values.height
    )
    return next(confirmed_levels, levels[-1])
