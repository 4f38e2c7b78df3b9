"""Stage 4: convert mapped tables to rows of the study format.

Trials are resolved against sentences and questions, and may add some, so the rows accumulate in a
`StudyBuilder` in the order of their dependencies.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from gardenpath.importing.columns import find_columns
from gardenpath.importing.normalization.human_data import add_human_data, resolve_trials
from gardenpath.importing.normalization.matching import match_sentences
from gardenpath.importing.normalization.questions import add_questions, expand_to_conditions
from gardenpath.importing.normalization.readings import add_predictors
from gardenpath.importing.normalization.redaction import create_redactor
from gardenpath.importing.normalization.sentences import add_sentences, clear_reworded_words
from gardenpath.importing.normalization.settings import update_settings
from gardenpath.importing.normalization.stimuli import normalize_stimuli
from gardenpath.importing.normalization.variables import (
    add_norms,
    add_participant_variables,
    add_variables,
    select_variable_columns,
)
from gardenpath.importing.options import NormalizationOptions
from gardenpath.importing.report import ImportReport
from gardenpath.importing.roles import POSITION_ROLES, normalize_name
from gardenpath.importing.source_table import Content, SourceTable
from gardenpath.importing.study_builder import RowBatch, StudyBuilder
from gardenpath.text import REGION_MARK

type TablesByContent = dict[Content | None, list[SourceTable]]


def normalize_tables(
    source_tables: list[SourceTable], study_directory: Path, options: NormalizationOptions
) -> tuple[StudyBuilder, ImportReport]:
    """Add the rows of `source_tables` to an in-memory copy of the study in `study_directory`."""
    builder = StudyBuilder(study_directory, source_tables, options.replace)
    tables: TablesByContent = defaultdict(list)
    for table in source_tables:
        tables[table.content].append(table)
    options = _convert_factors_to_variables(builder, tables, options)

    item_batches = _add_items(builder, tables, options)
    for table in tables[Content.QUESTIONS]:
        table.report.details.append("questions")
        if table.headers.keys() & {"condition", *builder.factors}:
            rows = match_sentences(builder, table, options.trials)
        else:
            rows = expand_to_conditions(builder, table)
        add_questions(builder, table, rows, options.answers)
    trial_batches = [resolve_trials(builder, table, options.trials) for table in tables[Content.TRIALS]]
    participant_tables = [
        table for table in source_tables if table.content in (Content.TRIALS, Content.PARTICIPANTS)
    ]
    redactor = create_redactor(builder, participant_tables)
    add_human_data(builder, trial_batches, redactor, options)
    for table, rows in item_batches:
        add_variables(builder, table, rows, select_variable_columns(table, options.keep), redactor)
    for table in tables[Content.NORMS]:
        add_norms(builder, table, redactor, options.keep, options.trials)
    for table in tables[Content.PARTICIPANTS]:
        add_participant_variables(builder, table, redactor, options.keep)
    for table in tables[Content.PREDICTIONS]:
        builder.add_rows("predictions", table, table.frame)
    for table in tables[Content.PREDICTORS]:
        add_predictors(builder, table, options.trials, options.values.decimal)
    if redactor.redacted_count:
        builder.report.notes.append(
            f"e-mail addresses or ids were redacted in {redactor.redacted_count:,} texts"
        )
    clear_reworded_words(builder)
    update_settings(builder, options.settings)
    return builder, builder.report


def _convert_factors_to_variables(
    builder: StudyBuilder, tables: TablesByContent, options: NormalizationOptions
) -> NormalizationOptions:
    """Move to --keep each --factor that is a column of human data, and not of the sentences."""
    has_items = builder.has_item_tables or builder.experimental_sentences.height
    other_contents = (Content.TRIALS, Content.PARTICIPANTS, Content.NORMS)
    other_tables = [table for table in builder.source_tables if table.content in other_contents]
    variables = []
    for name in options.trials.items.factors:
        is_item_column = any(find_columns(table, [name]) for table in tables[Content.ITEMS])
        if is_item_column or normalize_name(name) in map(normalize_name, builder.factors):
            continue
        if any(
            has_items or "item" not in table.headers or _is_participant_column(table, key)
            for table in other_tables
            for key in find_columns(table, [name])
        ):
            variables.append(name)
            builder.report.notes.append(f"{name} is not a column of the items, so it is kept as a variable")
    factors = [name for name in options.trials.items.factors if name not in variables]
    trial_options = replace(options.trials, items=replace(options.trials.items, factors=factors))
    return replace(options, trials=trial_options, keep=[*options.keep, *variables])


def _is_participant_column(table: SourceTable, key: str) -> bool:
    if not {"participant", "condition"} <= table.headers.keys():
        return False
    return table.frame.n_unique(["participant", key]) == table.frame["participant"].n_unique()


def _add_items(
    builder: StudyBuilder, tables: TablesByContent, options: NormalizationOptions
) -> list[RowBatch]:
    """Add the sentences and questions of the item tables, and return each table's rows."""
    if not builder.has_item_tables:
        return []
    item_options, trial_tables = options.trials.items, tables[Content.TRIALS]
    if trial_tables:
        # `kind` then applies to the sentences that only the trials have.
        item_options = replace(item_options, kind=None)
    has_trial_regions = any(table.headers.keys() >= POSITION_ROLES for table in trial_tables)
    sentence_tables = list(tables[Content.SENTENCES])
    for table in tables[Content.ITEMS]:
        table_options = item_options
        is_unmarked = (
            "sentence" in table.headers
            and not table.frame["sentence"].str.contains(REGION_MARK, literal=True).any()
        )
        if is_unmarked and has_trial_regions and not item_options.region_mark:
            # The critical region is resolved once the trials have supplied the regions.
            table_options = replace(item_options, critical_region=None)
        layout, table = normalize_stimuli(table, table_options, builder.report)
        table.report.details.append(f"items ({layout})")
        sentence_tables.append(table)
    batches = add_sentences(builder, sentence_tables, item_options.factors)
    for table, rows in batches:
        add_questions(builder, table, rows, options.answers)
    return batches
