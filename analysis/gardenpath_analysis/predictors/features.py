"""The columns of the reading-time regressions, for each unit: word or region."""

import polars as pl

from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.queries import load_query

# A word's cost spills over onto the next two. A region is long enough to contain its spillover.
PREDICTOR_COLUMNS = {"word": ["predictor", "predictor_lag1", "predictor_lag2"], "region": ["predictor"]}
CONTROL_COLUMNS = {
    "word": [
        *(f"{name}{lag}" for name in ("word_length", "frequency") for lag in ("", "_lag1", "_lag2")),
        "position",
        "is_last",
    ],
    "region": ["word_count", "word_length", "frequency", "position", "is_last"],
}
# The relations that `read_features` queries, for the `reads` of its callers.
FEATURE_RELATIONS = ("predictors", "segment_controls", "segment_predictors", "sentences")


def read_features(db: Database, study: str, unit: str) -> pl.DataFrame:
    """Return a row for each predictor and each word or region of `study` that has no null feature."""
    features = run_query(db, load_query("predictors/regression_features", study=study, unit=unit))
    # Frequency is all null in a language without a frequency list. A constant column has no effect on a fit.
    null_columns = [name for name in CONTROL_COLUMNS[unit] if features[name].is_null().all()]
    features = features.with_columns(pl.col(null_columns).fill_null(0))
    return features.drop_nulls(CONTROL_COLUMNS[unit] + PREDICTOR_COLUMNS[unit])
