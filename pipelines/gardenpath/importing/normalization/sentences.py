"""Addition of normalized sentences, with their design, to the study."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import is_missing
from gardenpath.importing.columns import list_unmapped_columns
from gardenpath.importing.normalization.design import (
    MAX_LEVELS,
    NON_FACTOR_KEY,
    derive_factor_name,
    find_factors,
    normalize_level,
    sort_levels,
    unify_spellings,
)
from gardenpath.importing.schema import TABLE_INDEX, TRIAL_TYPE
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import RowBatch, StudyBuilder
from gardenpath.studies.format import EXPERIMENTAL, TABLES
from gardenpath.studies.settings import StudySettings
from gardenpath.studies.table_files import ROW_NUMBER
from gardenpath.studies.validate import validate_study
from gardenpath.studies.words import SENTENCE_KEY
from gardenpath.text import remove_region_marks


def add_sentences(
    builder: StudyBuilder, tables: list[SourceTable], factor_names: Sequence[str]
) -> list[RowBatch]:
    """Infer one design for all `tables`. Return each table's rows, with their final item and condition."""
    frames = [
        table.frame.with_columns(pl.lit(index).alias(TABLE_INDEX)) for index, table in enumerate(tables)
    ]
    rows = pl.concat(frames, how="diagonal_relaxed").with_row_index("_index")
    rows = rows.with_columns(unify_spellings(rows["condition"]))
    # A filler without a condition is named after its kind.
    condition = pl.when(~EXPERIMENTAL & is_missing(pl.col("condition"))).then("kind").otherwise("condition")
    rows = _assign_items(builder, rows.with_columns(condition=condition))
    item_rows = rows.filter(EXPERIMENTAL)
    if item_rows.height:
        if (item_rows["condition"] != "").any():
            _reject_rows(tables, item_rows, pl.col("condition") == "", "the condition is empty")
        item_rows = _apply_design(builder, tables, item_rows, factor_names)
    other_rows = rows.filter(~EXPERIMENTAL).drop(list(builder.factors), strict=False)
    rows = pl.concat([item_rows, other_rows], how="diagonal_relaxed").sort("_index").drop("_index")
    batches = []
    for index, table in enumerate(tables):
        table_rows = rows.filter(pl.col(TABLE_INDEX) == index).drop(TABLE_INDEX)
        _validate_one_sentence_per_key(table, table_rows)
        _validate_format(table, table_rows)
        _report_unused_factors(builder, table, table_rows)
        builder.add_rows("sentences", table, table_rows.drop("passage", strict=False))
        batches.append(RowBatch(table, table_rows))
    return batches


def clear_reworded_words(builder: StudyBuilder) -> None:
    """Clear `word` in the values of reworded sentences, since it repeats their old text."""
    if (reworded_sentences := builder.select_reworded_sentences()).height:
        keys = reworded_sentences.select(pl.struct(SENTENCE_KEY)).to_series().implode()
        word = pl.when(~pl.struct(SENTENCE_KEY).is_in(keys)).then("word")
        for name in ("readings", "predictors"):
            builder.tables[name] = builder.tables[name].with_columns(word=word)


def _assign_items(builder: StudyBuilder, rows: pl.DataFrame) -> pl.DataFrame:
    """Give a sentence without an item the one that it has in the study, or else the next unused one."""
    # Fillers and practice sentences often share a number with each other, or with an item.
    labels = pl.concat([frame.select(*SENTENCE_KEY, "kind") for frame in (rows, builder.sentences)])
    has_several_kinds = labels.select(pl.col("kind").n_unique().over(SENTENCE_KEY) > 1).to_series()[
        : rows.height
    ]
    is_shared = ~EXPERIMENTAL & (has_several_kinds | (pl.col("sentence").n_unique().over(SENTENCE_KEY) > 1))
    rows = rows.with_columns(item=pl.when(is_shared).then(pl.lit("")).otherwise("item"))
    existing, new = (frame.select("kind", "sentence", "item").rows() for frame in (builder.sentences, rows))
    items_by_text = {(kind, text): item for kind, text, item in reversed(existing + new) if item}
    # With --replace, a stored sentence may receive region marks.
    items_by_words = {
        (kind, remove_region_marks(text)): item for kind, text, item in existing if builder.allow_replace
    }
    used_items = {*builder.sentences["item"], *rows["item"]}
    counters = {kind: itertools.count(1) for kind in rows["kind"]}
    items = []
    for kind, text, item in new:
        item = (
            item or items_by_text.get((kind, text)) or items_by_words.get((kind, remove_region_marks(text)))
        )
        if not item:
            prefix = "" if kind == "experimental" else f"{kind}-"
            item = next(name for number in counters[kind] if (name := f"{prefix}{number}") not in used_items)
            items_by_text[kind, text] = item
        items.append(item)
    return rows.with_columns(item=pl.Series(items))


def _apply_design(
    builder: StudyBuilder, tables: list[SourceTable], rows: pl.DataFrame, factor_names: Sequence[str]
) -> pl.DataFrame:
    """Add a column for each factor to the experimental `rows`, and add its levels to the study."""
    existing_rows = builder.experimental_sentences
    is_new_design = existing_rows.is_empty() or (
        builder.allow_replace and existing_rows.join(rows, on=SENTENCE_KEY, how="anti").is_empty()
    )
    if not factor_names and "suite" in rows.columns:
        factor_names = ["suite"]
    if not factor_names and existing_rows.height:
        is_new_design = is_new_design and not builder.factors
        factor_names = [factor for factor in builder.factors if factor in rows.columns]
    levels = find_factors(rows, factor_names)
    if levels.columns == ["version"] and (
        ignored_names := [name for name in factor_names if name != "version"]
    ):
        builder.report.warnings.append(
            f"--factor {','.join(ignored_names)} doesn't tell all the conditions apart, so they are the "
            "levels of one factor instead; name the other factors too"
        )
    for table in tables:
        for key in set(list_unmapped_columns(table)) & set(rows.columns):
            if derive_factor_name(key, rows[key].drop_nulls().unique()) in levels.columns:
                table.mark_used(key, use="factors")
    if is_new_design:
        sentences = builder.sentences.drop(name for name in builder.factors if name not in levels.columns)
        builder.tables["sentences"] = sentences.with_columns(
            pl.lit(None, pl.String).alias(name) for name in levels.columns if name not in builder.factors
        )
        builder.factors.clear()
    elif set(levels.columns) != builder.factors.keys():
        levels = _look_up_levels(builder, rows, levels.columns)
    for column in levels:
        existing_levels = builder.factors.get(column.name, [])
        spellings = {normalize_level(level): level for level in existing_levels}
        values = [
            spellings.get(normalize_level(level), level) if len(level) > 2 else level for level in column
        ]
        rows = rows.with_columns(pl.Series(column.name, values))
        new_levels = filter(None, sort_levels(rows[column.name]))
        builder.factors[column.name] = list(dict.fromkeys([*existing_levels, *new_levels]))
        _validate_levels(tables, rows, column.name)
    # A condition is one cell of the design, so one that spans several cells is renamed after their levels.
    factors = [name for name in builder.factors if name != "suite"]
    if rows["condition"][0] == "" or rows.n_unique(["condition", *factors]) > rows["condition"].n_unique():
        rows = rows.with_columns(
            condition=pl.concat_str(factors, separator="_") if factors else pl.lit("all")
        )
    return rows


def _validate_levels(tables: list[SourceTable], rows: pl.DataFrame, factor: str) -> None:
    """Require the condition or the item to determine `factor`. If neither does, a level has a typo."""
    level = pl.col(factor)
    _reject_rows(tables, rows, level == "", f"the factor {factor} has no level")
    is_undetermined = all(rows.select(level.n_unique().over(key).max()).item() > 1 for key in SENTENCE_KEY)
    # A condition that names only some of the factors occurs twice in an item, and is valid.
    if rows["condition"][0] and is_undetermined and not rows.select(SENTENCE_KEY).is_duplicated().any():
        proportions = rows.select(pl.len().over("condition", factor) / pl.len().over("condition")).to_series()
        message = f"{factor} is {{{factor}}}, unlike in the other rows of condition {{condition}}"
        _reject_rows(tables, rows, pl.lit(proportions == proportions.min()), message)


def _reject_rows(tables: list[SourceTable], rows: pl.DataFrame, is_invalid: pl.Expr, message: str) -> None:
    for index, table in enumerate(tables):
        table.reject_rows(rows, is_invalid & (pl.col(TABLE_INDEX) == index), message)


def _look_up_levels(builder: StudyBuilder, rows: pl.DataFrame, inferred_factors: list[str]) -> pl.DataFrame:
    """Return the study's levels for `rows`, which must all be in existing conditions."""
    levels = builder.experimental_sentences.select("condition", *builder.factors).unique("condition")
    if set(rows["condition"]) <= set(levels["condition"]):
        return rows.select("condition").join(levels, on="condition", maintain_order="left").drop("condition")
    raise GardenpathError(
        f"the new items' factors ({', '.join(inferred_factors) or 'none'}) are not those of "
        f"{builder.directory} ({', '.join(builder.factors) or 'none'}); add them as another study"
    )


def _report_unused_factors(builder: StudyBuilder, table: SourceTable, rows: pl.DataFrame) -> None:
    """List the unused columns that could be factors, such as one that varies between items."""
    rows = rows.filter(EXPERIMENTAL)
    headers = [
        table.headers[key]
        for key in list_unmapped_columns(table)
        if key in rows.columns
        and not NON_FACTOR_KEY.fullmatch(key)
        and (rows[key].n_unique() == 2 or not rows[key].str.contains(r"^[\d.]*$").all())
        and 1 < rows[key].n_unique() <= min(MAX_LEVELS, rows.height / 2)
        and rows.n_unique(list({key, *builder.factors})) > rows.n_unique(list({"kind", *builder.factors}))
    ]
    if headers:
        builder.report.notes.append(
            f"{table.name}: not taken as factors (see --factor): {', '.join(headers)}"
        )


def _validate_one_sentence_per_key(table: SourceTable, rows: pl.DataFrame) -> None:
    first_values = pl.col(ROW_NUMBER, "sentence").first().over(SENTENCE_KEY).name.prefix("first ")
    conflicts = rows.with_columns(first_values).filter(pl.col("sentence") != pl.col("first sentence"))
    if conflicts.is_empty():
        return
    row = conflicts.row(0, named=True)
    condition = "" if row["condition"] == "all" else f" in condition {row['condition']}"
    first_location = table.format_location(row[f"first {ROW_NUMBER}"], row[ROW_NUMBER])
    trial_advice = ", or pass --other-wording same or separate" if TRIAL_TYPE in rows.columns else ""
    raise table.create_error(
        row[ROW_NUMBER],
        f"item {row['item']}{condition} has two sentences: {row['sentence'][:200]!r}, and in "
        f"{first_location}, {row['first sentence'][:200]!r}; name the columns that distinguish them with "
        f"--column item=NAME or --column condition=NAME, filter rows with --where{trial_advice} "
        f"{table.header_listing}",
    )


def _validate_format(table: SourceTable, rows: pl.DataFrame) -> None:
    """Run the study format's checks early, so that an error refers to the user's file."""
    rows = rows.unique(SENTENCE_KEY, keep="first", maintain_order=True)
    columns = [column for column in TABLES["sentences"].columns if column in rows.columns]
    try:
        validate_study(
            Path(), StudySettings(), {"sentences": rows.select(ROW_NUMBER, pl.col(columns).cast(pl.String))}
        )
    except GardenpathError as error:
        raise GardenpathError(str(error).replace("sentences.csv", table.name, 1)) from None
