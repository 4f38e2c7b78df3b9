"""Looks up each trial's value of the variables in a formula, and applies the plan's transforms."""

from collections.abc import Sequence

import polars as pl

from gardenpath.studies.plan import LAGGABLE_RESPONSES, LAGGED_VARIABLE_PATTERN
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.design.observations import Observations
from gardenpath_analysis.queries import load_query

TRIAL_KEYS = ["participant", "item", "_sentence"]
SEGMENT_KEYS = ["_sentence", "position"]


class Variables:
    """The variables of one study. Each query runs once, however many analysis regions and formulas use it."""

    def __init__(self, db: Database, study: str, groups: Sequence[str] = ()) -> None:
        """`groups` names the participant variables that the default model crosses with the design."""
        self.db = db
        self.study = study
        self.groups = groups
        self._cached_results: dict[str, pl.DataFrame] = {}

    def read_column(self, observations: Observations, name: str) -> pl.Series:
        """Return the variable `name` for each row of `observations`.

        A word-level variable is averaged over the analysis region, and is null if any segment lacks it.
        `x_lag1` is the value of `x` at the segment before the analysis region's first.
        """
        if name == "trial":
            values = self._run_cached_query("design/trial_numbers")
        else:
            values = self.read_imported_variable(name)
        if values.is_empty():
            values = self._summarize_segments(observations, name)
        return _align_with_trials(observations.rows, values)["value"].alias(name)

    def read_imported_variable(self, name: str) -> pl.DataFrame:
        """Return the keys that the variable varies by, and its `value`: numeric if all its values are."""
        rows = self._run_cached_query("design/variable_values", variable=name)
        keys = [key for key in TRIAL_KEYS if not rows[key].has_nulls()]
        return rows.select(*keys, value="value" if rows["number"].has_nulls() else "number")

    def compute_residual_times(self, observations: Observations) -> pl.Series:
        """Return each reading time minus the prediction of the participant's regression on length."""
        regressions = self._run_cached_query("design/length_regressions", measure=observations.measure)
        coefficients = _align_with_trials(observations.rows, regressions)
        lengths = self.read_column(observations, "word_length")
        predicted_ms = coefficients["intercept_ms"] + coefficients["ms_per_letter"] * lengths
        return observations.rows["_value"] - predicted_ms

    def _summarize_segments(self, observations: Observations, name: str) -> pl.DataFrame:
        segments = self._run_cached_query(
            "design/analysis_region_segments",
            unit=observations.unit,
            analysis_region=observations.analysis_region,
        )
        values = self._read_segment_values(observations, name)
        if values.is_empty() and (match := LAGGED_VARIABLE_PATTERN.fullmatch(name)):
            base_name, lag = match[1], int(match[2])
            lagged_segments = segments.group_by("_sentence").agg(pl.min("position") - lag)
            return self._read_segment_values(observations, base_name).join(lagged_segments, on=SEGMENT_KEYS)
        return (
            segments.join(values, on=SEGMENT_KEYS, how="left")
            .sort("position")
            .group_by("_sentence")
            .agg(pl.when(~pl.col("value").has_nulls()).then(pl.mean("value")))
        )

    def _read_segment_values(self, observations: Observations, name: str) -> pl.DataFrame:
        if name in LAGGABLE_RESPONSES:
            times = self._run_cached_query("design/reading_values", measure=observations.measure)
            return times.with_columns(pl.col("value").log()) if name == "log_rt" else times
        if name == "position":
            # word_count has a row for every segment.
            segments = self._read_segment_values(observations, "word_count")
            return segments.with_columns(value=pl.col("position").cast(pl.Float64))
        return self._run_cached_query("design/predictor_values", unit=observations.unit, predictor=name)

    def _run_cached_query(self, query_name: str, **values: str) -> pl.DataFrame:
        sql = load_query(query_name, study=self.study, **values)
        if sql not in self._cached_results:
            self._cached_results[sql] = run_query(self.db, sql)
        return self._cached_results[sql]


def apply_transforms(values: pl.Series, transforms: Sequence[str]) -> pl.Series:
    """Return numeric `values` centred, and text unchanged.

    Args:
        values: One variable.
        transforms: `log` applies before centring, `z` scales after it, and `factor` converts numbers to text.

    Raises:
        ValueError: If a transform doesn't apply to `values`. The message is stored as the model's `failure`.
    """
    if not values.dtype.is_numeric():
        if set(transforms) - {"factor"}:
            raise ValueError(f"{values.name} is not a number, so it can't be transformed")
        return values
    if "factor" in transforms:
        return values.cast(pl.String).str.strip_suffix(".0")
    if "log" in transforms:
        if (values <= 0).any():
            raise ValueError(f"{values.name} has values of 0 or less, which have no log")
        values = values.log()
    if values.n_unique() < 2:
        return values * 0.0
    return (values - values.mean()) / (values.std() if "z" in transforms else 1)


def _align_with_trials(trials: pl.DataFrame, values: pl.DataFrame) -> pl.DataFrame:
    """Return the row of `values` for each of `trials`, matched on the `TRIAL_KEYS` that `values` has."""
    keys = [name for name in TRIAL_KEYS if name in values.columns]
    return trials.select(keys).join(values, on=keys, how="left", nulls_equal=True, maintain_order="left")
