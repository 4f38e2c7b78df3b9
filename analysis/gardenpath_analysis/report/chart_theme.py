"""The Vega-Lite configuration of every chart. page/fitting.js repeats some of its sizes."""

from gardenpath_analysis.report.colors import COLORS, MUTED_COLOR, SHAPES, TEXT_COLOR
from gardenpath_analysis.report.labels import LINE_HEIGHT, build_wrap_expression

THEME = {
    "font": "Helvetica, Arial, sans-serif",
    "range": {"category": COLORS, "symbol": SHAPES},
    "view": {"stroke": None},
    "facet": {"spacing": 28},
    "axis": {
        "labelColor": MUTED_COLOR,
        "labelFontSize": 11,
        "labelLimit": 0,
        "labelLineHeight": LINE_HEIGHT,
        "labelFlush": False,
        "titleColor": MUTED_COLOR,
        "titleFontWeight": "normal",
        "titleFontSize": 11,
        "gridColor": "#eceef0",
        "domainColor": "#c4c9cf",
        "tickColor": "#c4c9cf",
    },
    "header": {
        "labelFontSize": 12,
        "labelFontWeight": "bold",
        "labelColor": TEXT_COLOR,
        "labelLimit": 0,
        "labelExpr": build_wrap_expression(30),
    },
    "legend": {
        "orient": "top",
        "labelFontSize": 12,
        "labelLimit": 0,
        "rowPadding": 4,
        "columnPadding": 16,
        "symbolOpacity": 1,
    },
}
