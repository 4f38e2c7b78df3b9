"""Plots power against the number of participants."""

from pathlib import Path

import altair as alt
import polars as pl
import vl_convert

from gardenpath.atomic import write_bytes
from gardenpath_analysis.report.charts import build_specification

TARGET_POWER = 0.8


def write_power_curve(rows: pl.DataFrame, path: Path) -> None:
    svg = vl_convert.vegalite_to_svg(build_specification(_build_chart, rows), allowed_base_urls=[])
    write_bytes(path, svg.encode())


def _build_chart(rows: pl.DataFrame) -> alt.TopLevelMixin:
    x_axis = alt.Axis(values=rows["participants"].to_list(), format="d")
    base = alt.Chart().encode(x=alt.X("participants:Q", title="Participants", axis=x_axis))
    power = alt.Y("power:Q", title="Power", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format=".0%"))
    return alt.layer(
        alt.Chart().mark_rule(strokeDash=[4, 3], color="grey").encode(y=alt.datum(TARGET_POWER)),
        base.mark_area(opacity=0.2).encode(alt.Y("ci_low:Q", title="Power"), y2="ci_high:Q"),
        base.mark_line(point=True).encode(power),
        data=alt.Data(values=rows.to_dicts()),
    ).properties(
        width=420,
        height=260,
        title=f"An effect of {rows['effect_ms'][0]:g} ms, with {rows['items'][0]} items",
    )
