"""The report's chart types, and their conversion to Vega-Lite."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import altair as alt
import polars as pl

from gardenpath_analysis.report.chart_components import (
    PANEL_ROW_WIDTH,
    arrange_panels,
    build_legend,
    build_point_layer,
    build_reference_line,
    compute_row_height,
    encode_categories,
    encode_color,
    list_levels,
)
from gardenpath_analysis.report.chart_theme import THEME
from gardenpath_analysis.report.colors import COLORS, MUTED_COLOR, TEXT_COLOR
from gardenpath_analysis.report.labels import build_wrap_expression
from gardenpath_analysis.report.tooltips import build_tooltips

type PlotFunction = Callable[[pl.DataFrame], alt.TopLevelMixin]
type ChartSpecification = dict[str, Any]

INVALID_XML_CHARACTER = r"[\p{Cc}\x{FFFE}\x{FFFF}]"
# Vega stores categories as keys of JavaScript objects, which inherit these keys from Object.prototype.
PROTOTYPE_PROPERTY = (
    r"^(constructor|valueOf|to(Locale)?String|\w+(Property|PrototypeOf|IsEnumerable)|__\w+__)$"
)
# Displaces a mark by the pixels in its row's column `_offset`.
MARK_OFFSET = alt.ExprRef("datum._offset")


def build_specification(plot: PlotFunction, rows: pl.DataFrame) -> ChartSpecification:
    """Return `plot(rows)` as themed Vega-Lite JSON, after sanitizing text that would crash the renderer."""
    text = pl.selectors.string().str.replace_all(INVALID_XML_CHARACTER, " ")
    sanitized_rows = rows.with_columns(text.str.replace(PROTOTYPE_PROPERTY, "$1 "))
    return plot(sanitized_rows).to_dict(validate=False) | {"config": THEME}


def plot_intervals(
    rows: pl.DataFrame,
    x: str,
    y: str,
    title: str,
    *,
    series: str | None = None,
    panel: str | None = None,
    reference: float | None = 0,
    free: bool = False,
    format: str = ",~f",
) -> alt.TopLevelMixin:
    """Plot an estimate and its interval for each category.

    Args:
        rows: One row for each point. The optional columns `ci_low` and `ci_high` give its interval.
            Categories, series and panels keep the order of the rows. Tooltips include every column.
        x: The column of estimates.
        y: The column of categories.
        title: The title of the x axis.
        series: The column that determines color and shape. With None, all points have one color.
        panel: The column with a level for each panel. With None, there is one panel.
        reference: The x value of a dashed vertical line, or None for no line.
        free: Whether each panel has an independent x scale.
        format: The d3-format specifier of the x axis, such as ".0%" for proportions.

    Returns:
        An Altair chart, which a `Block`'s `draw` function can return.
    """
    plot_row_count = rows.n_unique(list({y, panel or y}))
    # Marks in the same plot row are offset vertically, and the grid lines then run between the rows.
    marks_per_row = rows[series].n_unique() if series and plot_row_count < rows.height else 1
    if series and marks_per_row > 1:
        base = alt.Chart().encode(
            y=encode_categories(rows, y, "extent").scale(paddingInner=0.3, paddingOuter=0.15),
            yOffset=alt.YOffset(f"{series}:N", scale=alt.Scale(domain=list_levels(rows, series))),
        )
    else:
        base = alt.Chart().encode(y=encode_categories(rows, y))

    layers = []
    if reference is not None:
        layers.append(build_reference_line(reference))
    if "ci_low" in rows.columns:
        bars = base.mark_rule(strokeWidth=1.6, color=COLORS[0])
        layers.append(
            bars.encode(alt.X("ci_low:Q", title=title), x2="ci_high:Q", **encode_color(rows, series))
        )
    x_encoding = alt.X(f"{x}:Q", title=title, axis=alt.Axis(format=format, tickCount=5))
    layers.append(build_point_layer(base.encode(x=x_encoding), rows, series))

    # Panels that have no category in common are stacked, and each lists only the categories that it has.
    has_disjoint_panels = (
        panel is not None and rows[panel].n_unique() > 1 and plot_row_count == rows[y].n_unique()
    )
    independent_scales = ["x"] if free else []
    if has_disjoint_panels:
        independent_scales += ["y", "yOffset"]
    return arrange_panels(
        layers,
        rows.with_columns(build_tooltips(rows, [panel, y, series], {x: title}, format)),
        panel,
        height=compute_row_height(rows[y], 14 + 9 * marks_per_row),
        independent_scales=independent_scales,
        is_stacked=has_disjoint_panels,
    )


def plot_lines(
    rows: pl.DataFrame,
    x: str,
    y: str,
    x_title: str,
    y_title: str,
    *,
    series: str,
    panel: str | None = None,
    dash: str | None = None,
    from_zero: bool = False,
    free: bool = False,
    format: str = ",~f",
    labels: Mapping[int, Sequence[str]] | None = None,
    shaded: Sequence[int] = (),
) -> alt.TopLevelMixin:
    """Plot a line for each series over ordered positions.

    Args:
        rows: One row for each point. The optional columns `ci_low` and `ci_high` give its interval. If there
            is a column `condition`, each condition has a separate line. Series and panels keep the order of
            the rows. Tooltips include every column.
        x: The column of positions, which are evenly spaced. Numbers ascend; text keeps the order of the rows.
        y: The column of values.
        x_title: The title of the x axis.
        y_title: The title of the y axis.
        series: The column that determines color and shape.
        panel: The column with a level for each panel. With None, there is one panel.
        dash: The column that determines the dash pattern, of which there are three. With None, or only one
            level, all lines are solid.
        from_zero: Whether the y scale includes zero.
        free: Whether each panel has independent x and y scales. Ignored if there are `labels`.
        format: The d3-format specifier of the y axis, such as ".0%" for proportions.
        labels: Maps each position to the lines of text that replace its axis label. With labels, the panels
            are wider and form one column.
        shaded: The positions to highlight with a gray background.

    Returns:
        An Altair chart, which a `Block`'s `draw` function can return.
    """
    x_order = list_levels(rows, x) if rows[x].dtype == pl.String else "ascending"
    label_expression = f"{json.dumps(labels)}[datum.value]" if labels else build_wrap_expression(12)
    x_axis = alt.Axis(labelAngle=0, labelOverlap=True, labelSeparation=4, labelExpr=label_expression)
    base = alt.Chart().encode(x=alt.X(f"{x}:O", title=x_title, sort=x_order, axis=x_axis))
    y_encoding = alt.Y(
        f"{y}:Q", title=y_title, scale=alt.Scale(zero=from_zero), axis=alt.Axis(format=format, tickCount=6)
    )

    layers = []
    if shaded:
        bands = base.transform_filter(alt.FieldOneOfPredicate(field=x, oneOf=list(shaded)))
        bands = bands.transform_aggregate(groupby=[x], n="count()")
        layers.append(bands.mark_rect(color=MUTED_COLOR, opacity=0.12))
    lines = base.mark_line(strokeWidth=1.6, xOffset=MARK_OFFSET)
    layers.append(lines.encode(y_encoding, **_encode_line_style(rows, series, dash)))
    if "ci_low" in rows.columns:
        bars = base.mark_rule(opacity=0.55, strokeWidth=1.4, xOffset=MARK_OFFSET)
        layers.append(
            bars.encode(alt.Y("ci_low:Q", title=y_title), y2="ci_high:Q", **encode_color(rows, series))
        )
    layers.append(build_point_layer(base.encode(y_encoding), rows, series, size=34, xOffset=MARK_OFFSET))

    rows = rows.with_columns(
        build_tooltips(rows, [panel, series, dash], {x: x_title, y: y_title}, format),
        _offset=_compute_line_offsets(rows, x, [series, dash, "condition"], panel),
    )
    if labels:
        return arrange_panels(layers, rows, panel, height=240, is_stacked=True, width=PANEL_ROW_WIDTH + 60)
    return arrange_panels(layers, rows, panel, height=170, independent_scales=["x", "y"] if free else [])


def plot_scatter(
    rows: pl.DataFrame, x: str, y: str, x_title: str, y_title: str, *, series: str, panel: str
) -> alt.TopLevelMixin:
    """Plot one numeric column against another, in panels.

    Args:
        rows: One row for each point. Series and panels keep the order of the rows. Tooltips include every
            column.
        x: The column on the x axis. Each panel has an independent x scale, since predictors differ in unit.
        y: The column on the y axis. The panels share its scale.
        x_title: The title of the x axis.
        y_title: The title of the y axis.
        series: The column that determines color and shape.
        panel: The column with a level for each panel.

    Returns:
        An Altair chart, which a `Block`'s `draw` function can return.
    """
    base = alt.Chart().encode(
        alt.X(f"{x}:Q", title=x_title, scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=5)),
        alt.Y(f"{y}:Q", title=y_title, scale=alt.Scale(zero=False)),
    )
    rows = rows.with_columns(build_tooltips(rows, [panel, series], {x: x_title, y: y_title}))
    points = build_point_layer(base, rows, series, size=42, opacity=0.8)
    return arrange_panels([points], rows, panel, height=200, independent_scales=["x"])


def plot_strips(rows: pl.DataFrame, x: str, y: str, title: str, *, panel: str) -> alt.TopLevelMixin:
    """Plot each category's values as points, with a tick at their mean and a dashed line at zero.

    Args:
        rows: One row for each point, such as an item. Categories and panels keep the order of the rows.
            Tooltips include every column.
        x: The column of values. Each panel has an independent x scale.
        y: The column of categories.
        title: The title of the x axis.
        panel: The column with a level for each panel.

    Returns:
        An Altair chart, which a `Block`'s `draw` function can return.
    """
    base = alt.Chart().encode(encode_categories(rows, y))
    points = base.encode(alt.X(f"{x}:Q", title=title, axis=alt.Axis(tickCount=5)))
    means = base.mark_tick(color=TEXT_COLOR, thickness=2.5, size=30, opacity=1)
    layers = [
        build_reference_line(0),
        build_point_layer(points, rows, None, size=34, opacity=0.6, yOffset=MARK_OFFSET),
        means.encode(alt.X(f"mean({x}):Q", title=title)),
    ]
    # Adjacent points cycle through five vertical offsets, so that each is visible and selectable.
    jitter_step = (pl.col(x).rank("ordinal").over(panel, y).cast(pl.Int32) * 2) % 5 - 2
    rows = rows.with_columns(build_tooltips(rows, [panel, y], {x: title}), _offset=6 * jitter_step)
    return arrange_panels(
        layers, rows, panel, height=compute_row_height(rows[y], 44), independent_scales=["x"]
    )


def _encode_line_style(rows: pl.DataFrame, series: str, dash: str | None) -> dict[str, Any]:
    encodings = encode_color(rows, series)
    if "condition" in rows.columns:
        encodings["detail"] = "condition:N"
    if dash and rows[dash].n_unique() > 1:
        encodings["strokeDash"] = alt.StrokeDash(
            f"{dash}:N",
            scale=alt.Scale(domain=list_levels(rows, dash), range=[[1, 0], [4, 3], [1, 2]]),
            legend=build_legend(symbolType="M-2,0H2", labelOffset=10),
        )
    return encodings


def _compute_line_offsets(
    rows: pl.DataFrame, x: str, key_columns: Sequence[str | None], panel: str | None
) -> pl.Expr:
    """Return a horizontal offset in pixels for each line of a panel, so that their marks do not overlap.

    A line is identified by those of `key_columns` that `rows` has.
    """
    line_key = pl.struct(name for name in dict.fromkeys(key_columns) if name in rows.columns)
    line_rank, line_count = line_key.rank("dense").cast(pl.Float64), line_key.n_unique()
    spacing = (120 / rows[x].n_unique() / line_count).clip(upper_bound=5)
    offset = (line_rank - (line_count + 1) / 2) * spacing
    return offset.over(panel) if panel else offset
