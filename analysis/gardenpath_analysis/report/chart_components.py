"""The encodings, marks and panel layout from which charts.py assembles its charts."""

from collections.abc import Sequence
from typing import Any, Literal

import altair as alt
import polars as pl

from gardenpath_analysis.report.colors import COLORS, MUTED_COLOR, TEXT_COLOR
from gardenpath_analysis.report.labels import LINE_HEIGHT, build_wrap_expression, count_max_lines

# Widths in pixels.
PANEL_ROW_WIDTH = 620
MAX_PANEL_WIDTH = 440
UNFACETED_WIDTH = 460


def list_levels(rows: pl.DataFrame, column: str) -> list[Any]:
    """Return the distinct values of `column`, in order of first appearance."""
    return rows[column].unique(maintain_order=True).to_list()


def encode_categories(
    rows: pl.DataFrame, column: str, tick_band: Literal["center", "extent"] = "center"
) -> alt.Y:
    """Return a y encoding of `column`. Grid lines run through the rows ("center") or between them."""
    label_lines = build_wrap_expression()
    axis = alt.Axis(
        title=None,
        ticks=False,
        domain=False,
        grid=True,
        tickBand=tick_band,
        labelColor=TEXT_COLOR,
        labelPadding=8,
        labelExpr=label_lines,
        labelOffset=alt.ExprRef(f"(1 - length({label_lines})) * {LINE_HEIGHT / 2}"),
    )
    return alt.Y(f"{column}:N", sort=list_levels(rows, column), axis=axis)


def encode_color(rows: pl.DataFrame, series: str | None) -> dict[str, Any]:
    """Return the keyword arguments of `encode` that color marks by the column `series`, if there is one."""
    if series is None:
        return {}
    levels = list_levels(rows, series)
    legend = build_legend(columns=3 if sum(len(str(level)) for level in levels) > 70 else 6)
    # The scale has no range: `colors.assign_scale_ranges` sets it for all charts together.
    return {"color": alt.Color(f"{series}:N", scale=alt.Scale(domain=levels), legend=legend)}


def build_legend(**properties: Any) -> alt.Legend:
    return alt.Legend(title=None, labelExpr=build_wrap_expression(), **properties)


def build_point_layer(
    base: alt.Chart, rows: pl.DataFrame, series: str | None, **mark_properties: Any
) -> alt.Chart:
    """Return `base` with point marks, whose color and shape encode the column `series`."""
    encodings = encode_color(rows, series)
    if series:
        scale = alt.Scale(domain=list_levels(rows, series))
        encodings["shape"] = alt.Shape(f"{series}:N", title=None, scale=scale)
    mark_properties = {"size": 55, "opacity": 1} | mark_properties
    return base.mark_point(filled=True, color=COLORS[0], **mark_properties).encode(**encodings)


def build_reference_line(x_value: float) -> alt.Chart:
    # The aggregate gives one rule per panel, instead of one per row.
    rule = alt.Chart().transform_aggregate(n="count()").mark_rule(color=MUTED_COLOR, strokeDash=[3, 3])
    return rule.encode(x=alt.datum(x_value))


def compute_row_height(categories: pl.Series, min_height: int) -> alt.Step:
    """Return a step of at least `min_height` pixels that fits the tallest label of `categories`."""
    height = max(min_height, LINE_HEIGHT * count_max_lines(categories.unique()) + 8)
    return alt.Step(height, **{"for": "position"})


def arrange_panels(
    layers: Sequence[alt.Chart],
    rows: pl.DataFrame,
    panel: str | None,
    height: int | alt.Step,
    *,
    independent_scales: Sequence[str] = (),
    is_stacked: bool = False,
    width: int | None = None,
) -> alt.TopLevelMixin:
    """Combine `layers` over `rows`, with a panel for each level of the column `panel`.

    The panels share all scales except the channels in `independent_scales`. With `is_stacked`, they form one
    column. `height` and `width` are those of one panel, in pixels.
    """
    # Six significant digits exceed a chart's resolution, and keep the page small.
    data = {"values": rows.with_columns(pl.selectors.float().round_sig_figs(6)).to_dicts()}
    chart = alt.layer(*layers, data=data)
    if panel is None:
        return chart.properties(width=width or UNFACETED_WIDTH, height=height)
    column_count = 1 if is_stacked else _choose_column_count(rows[panel].n_unique())
    resolutions: dict[str, Any] = dict.fromkeys(independent_scales, "independent")
    return (
        chart.properties(width=width or min(PANEL_ROW_WIDTH // column_count, MAX_PANEL_WIDTH), height=height)
        .facet(alt.Facet(f"{panel}:N", title=None, sort=list_levels(rows, panel)), columns=column_count)
        .resolve_scale(**resolutions)
        .resolve_axis(x="independent")
    )


def _choose_column_count(panel_count: int) -> int:
    return 2 if panel_count == 4 else min(panel_count, 3)
