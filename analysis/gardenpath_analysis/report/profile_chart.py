"""Plots a reading measure by position and condition, over the text of an example item."""

import textwrap

import altair as alt
import polars as pl

from gardenpath_analysis.report.charts import plot_lines

MAX_EXAMPLE_SENTENCES = 4
MAX_REGION_LINE_LENGTH = 16


def plot_reading_profile(rows: pl.DataFrame, y_title: str) -> alt.TopLevelMixin:
    """Plot one measure's `rows` of `reading_profiles`, with the critical positions highlighted.

    `rows` also has each condition's `line` and `level`, which determine its color and dash pattern.
    """
    unit = rows["unit"][0]
    critical_distances = rows.filter("is_critical")["distance"].unique().sort()
    return plot_lines(
        rows.drop("unit", "is_critical"),
        "distance",
        "estimate",
        f"{unit.capitalize()}s from the critical one",
        y_title,
        series="line",
        dash="level",
        panel="participants" if rows["participants"].n_unique() > 1 else None,
        labels=_build_axis_labels(rows, unit),
        shaded=critical_distances.to_list(),
    )


def _build_axis_labels(rows: pl.DataFrame, unit: str) -> dict[int, list[str]]:
    """Map each distance to its label's lines. Where the conditions differ in a word, each has a line."""
    distances = rows["distance"].unique().sort().to_list()
    examples = (dict(group["distance", "example"].rows()) for group in rows.partition_by("condition"))
    sentences = list(
        dict.fromkeys(tuple(example.get(distance) or "–" for distance in distances) for example in examples)
    )[:MAX_EXAMPLE_SENTENCES]
    labels = {}
    for index, distance in enumerate(distances):
        texts = [sentence[index] for sentence in sentences]
        if unit == "region":
            lines = textwrap.wrap(texts[0], MAX_REGION_LINE_LENGTH)
        else:
            lines = texts if len(set(texts)) > 1 else texts[:1]
        labels[distance] = [str(distance).replace("-", "−"), *lines]
    return labels
