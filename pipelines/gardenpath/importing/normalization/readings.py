"""Values of words and regions: readings (trials, item means or condition means) and user predictors."""

import polars as pl

from gardenpath.errors import GardenpathError
from gardenpath.importing.cells import get_text, parse_boolean
from gardenpath.importing.normalization.matching import match_sentences
from gardenpath.importing.normalization.numbers import parse_values
from gardenpath.importing.normalization.positions import resolve_positions
from gardenpath.importing.options import MS_PER_UNIT, TrialOptions, ValueOptions
from gardenpath.importing.roles import MEASURE_BY_NAME, MEASURES, SKIP_FLAGS, get_default_unit, normalize_name
from gardenpath.importing.schema import FILE_INDEX, TRIAL_INDEX, WORD_SCORE
from gardenpath.importing.source_table import SourceTable
from gardenpath.importing.study_builder import StudyBuilder
from gardenpath.studies.table_files import ROW_NUMBER, normalize_header

KEY_PRESS_MEASURES = ("self_paced", "maze")
FIRST_PASS_MEASURES = ("first_fixation", "single_fixation", "gaze", "right_bounded", "go_past", "regressions")
# The plausible range of a file's median reading time.
MIN_MEDIAN_MS, MAX_MEDIAN_MS = 20, 30_000
MAX_MEDIAN_S = 100
READING_COLUMNS = [
    ROW_NUMBER,
    FILE_INDEX,
    TRIAL_INDEX,
    "participant",
    "item",
    "condition",
    "word_index",
    "region",
    "word",
]
VALUE, MEASURE = pl.col("value"), pl.col("measure")


def add_predictors(
    builder: StudyBuilder, table: SourceTable, options: TrialOptions, decimal: str | None
) -> None:
    table.mark_used("predictor", "value")
    rows = parse_values(table, match_sentences(builder, table, options), decimal)
    rows = resolve_positions(builder, table, rows, options)
    message = "a predictor's value needs an item and a word, not a condition or a region"
    table.reject_rows(rows, pl.col("item").is_null() | pl.col("word_index").is_null(), message)
    table.reject_rows(rows, pl.col("predictor") == "", "the predictor has no name")
    rows = table.drop_rows(rows, VALUE.is_null(), "rows without a value")
    table.report.details.append(f"predictors ({', '.join(rows['predictor'].unique(maintain_order=True))})")
    builder.add_rows("predictors", table, rows)


def normalize_readings(table: SourceTable, rows: pl.DataFrame, options: ValueOptions) -> pl.DataFrame:
    """Convert `rows`, whose positions are resolved, to READING_COLUMNS with a `measure` and a `value`."""
    skip_values = {
        key: SKIP_FLAGS[normalize_name(key)] for key in table.headers if normalize_name(key) in SKIP_FLAGS
    }
    is_skipped = pl.any_horizontal(
        False, *(parse_boolean(pl.col(key)) == value for key, value in skip_values.items())
    )
    may_be_maze = (
        WORD_SCORE in rows.columns or options.measure == "maze" or table.headers.keys() & {"maze", "measure"}
    )
    word_score = get_text(rows, WORD_SCORE, "correct") if may_be_maze else pl.lit("")
    rows = rows.with_columns(word_score.alias(WORD_SCORE), _is_skipped=is_skipped)
    rows = _unpivot_measures(table, rows, [*READING_COLUMNS, WORD_SCORE, "_is_skipped"], options)
    measures = rows["measure"].unique()
    binary_measures = measures.filter(
        measures.str.contains("regression") & ~measures.str.contains("path|time|duration")
    )
    is_binary = MEASURE.is_in(binary_measures.to_list()) if len(binary_measures) else pl.lit(False)
    if len(binary_measures):
        binary_value = pl.when(is_binary).then(parse_boolean(VALUE).cast(pl.Int8).cast(pl.String))
        rows = rows.with_columns(value=binary_value.fill_null(VALUE))
    rows = parse_values(table, rows, options.decimal)
    _validate_values(table, rows, is_binary)
    rows = _convert_to_milliseconds(table, rows, is_binary, options.unit)

    is_maze_error = (MEASURE == "maze") & ~parse_boolean(pl.col(WORD_SCORE))
    rows = table.drop_rows(rows, is_maze_error, "maze words with a wrong choice or after one")
    has_no_time = MEASURE.is_in(KEY_PRESS_MEASURES) & (VALUE.fill_null(0) <= 0)
    rows = table.drop_rows(rows, has_no_time, "rows without a positive time")
    if rows.is_empty():
        raise GardenpathError(f"{table.name}: no row has a reading time")
    # Eye-tracking programs write 0 for a word that was skipped. A rereading time of 0 is a true value.
    rows = rows.with_columns(value=pl.when(is_binary | (VALUE > 0) | (MEASURE == "rereading")).then(VALUE))
    is_undefined = pl.col("_is_skipped").fill_null(False) & MEASURE.is_in(FIRST_PASS_MEASURES)
    table.mark_used(*skip_values, use="first-pass skips")
    reason = "first-pass values of words that were skipped in the first pass"
    table.report.dropped_rows[reason] += rows.filter(is_undefined, VALUE.is_not_null()).height
    return rows.with_columns(value=pl.when(~is_undefined).then(VALUE)).drop(WORD_SCORE, "_is_skipped")


def _normalize_measure(name: str) -> str:
    return MEASURE_BY_NAME.get(normalize_name(name)) or normalize_header(name) or name


def _unpivot_measures(
    table: SourceTable, rows: pl.DataFrame, id_columns: list[str], options: ValueOptions
) -> pl.DataFrame:
    """Return a row for each value, with `id_columns`, `measure` and `value`."""
    measures_by_key = {key: key for key in table.headers if key in MEASURES}
    requested_roles = set(map(normalize_name, options.columns))
    is_value_requested = "value" in requested_roles or options.measure or "measure" in table.headers
    # Beside eye-tracking measures, `value` is by default the time of the trial or of its question.
    if "value" in table.headers and (not measures_by_key or is_value_requested):
        name = options.measure or MEASURE_BY_NAME.get(normalize_name(table.headers["value"]), "self_paced")
        other_measures = measures_by_key if requested_roles & MEASURE_BY_NAME.keys() else {}
        measures_by_key = {"value": _normalize_measure(name)} | other_measures
    elif len(measures_by_key) == 1 and options.measure:
        measures_by_key = dict.fromkeys(measures_by_key, _normalize_measure(options.measure))
    table.mark_used(*measures_by_key, "measure")
    frames = []
    for key, name in measures_by_key.items():
        measure = pl.lit(name)
        if key == "value" and "measure" in table.headers:
            table.reject_rows(rows, MEASURE == "", "the measure is empty")
            measure = MEASURE.replace({name: _normalize_measure(name) for name in rows["measure"].unique()})
        frames.append(rows.select(*id_columns, measure=measure, value=key))
    return pl.concat(frames).sort(ROW_NUMBER, maintain_order=True) if len(frames) > 1 else frames[0]


def _validate_values(table: SourceTable, rows: pl.DataFrame, is_binary: pl.Expr) -> None:
    is_in_range, expected, allows_negative = VALUE.is_between(0, 1), "a proportion", pl.lit(False)
    if "participant" in table.headers:
        is_in_range, expected = VALUE.is_in([0.0, 1.0]), "0 or 1"
        # A clock that is reset during an online trial gives a few negative times. Residuals give many.
        allows_negative = ((VALUE < 0).mean() <= 0.05) & MEASURE.is_in(KEY_PRESS_MEASURES)
    table.reject_rows(rows, is_binary & ~is_in_range, f"{{measure}} is {{value}}, not {expected}")
    table.reject_rows(
        rows, (VALUE < 0) & ~allows_negative, "the time is {value}; import raw times, not residuals"
    )


def _convert_to_milliseconds(
    table: SourceTable, rows: pl.DataFrame, is_binary: pl.Expr, requested_unit: str | None
) -> pl.DataFrame:
    """Convert the times. Each file's median is checked, since an experiment's machines may differ in unit."""
    times = rows.select(FILE_INDEX, ROW_NUMBER, VALUE, MEASURE).filter(~is_binary & (VALUE > 0))
    medians = times.group_by(FILE_INDEX, maintain_order=True).agg(
        pl.col(ROW_NUMBER).first(), VALUE.first(), median=VALUE.median()
    )
    unit = requested_unit or get_default_unit(table.headers.get("value", ""))
    scales = {}
    for file_index, row_number, value, median in medians.iter_rows():
        scales[file_index] = MS_PER_UNIT[unit]
        # Such a median is implausible in seconds and in microseconds, so the file is in ms already.
        if MAX_MEDIAN_S <= median <= MAX_MEDIAN_MS:
            scales[file_index] = 1.0
        elif unit == "ms" and not requested_unit and not MIN_MEDIAN_MS <= median <= MAX_MEDIAN_MS:
            advice = (
                "microseconds; pass --unit us"
                if median > MAX_MEDIAN_MS
                else "seconds or logs; for seconds, pass --unit s"
            )
            raise table.create_error(row_number, f"times such as {value:g} look like {advice}")
        elif unit == "us" and median * scales[file_index] < MIN_MEDIAN_MS:
            raise table.create_error(row_number, f"times such as {value:g} are not microseconds")
    converted_count = sum(scale != 1 for scale in scales.values())
    if not converted_count:
        if requested_unit not in (None, "ms"):
            table.report.details.append("times are in ms already, and were left as they are")
        return rows
    detail = f"times were in {unit}"
    if scales.keys() != {0}:
        detail += f" in {converted_count} files"
    if converted_count < len(scales):
        detail += f", and {len(scales) - converted_count} in ms already"
    table.report.details.append(detail)
    scale = pl.col(FILE_INDEX).replace_strict(scales, default=1.0, return_dtype=pl.Float64)
    return rows.with_columns(value=pl.when(is_binary).then(VALUE).otherwise((VALUE * scale).round(6)))
