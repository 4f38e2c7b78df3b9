"""Figures and tables that several sections display, for different studies."""

from functools import partial
from textwrap import indent

import altair as alt
import polars as pl

from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block

POSITION_AXIS_TITLE = "Distance from the critical word or region"
# An SQL expression over `mixed_models` that lists the problems of a fit.
FIT_FLAGS_SQL = (
    "concat_ws('; ', failure, if(singular, 'singular', NULL), if(NOT converged, 'not converged', NULL))"
)
LINE_STYLES_SUBQUERY = f"(\n{indent(load_query('report/line_styles'), '    ')}\n)"
# The operand of a JOIN that adds the columns `line`, `level` and `level_order`.
LINE_STYLES_JOIN = f"{LINE_STYLES_SUBQUERY} USING (study, condition, cell)"


def build_mixed_model_blocks(name: str, title: str, caption: str, where: str) -> list[Block]:
    """Return tables of the tested terms and the formulas of the `mixed_models` that satisfy `where`."""
    return [
        Block(
            f"{name}_terms",
            title,
            f"{caption} A singular fit has a random effect without variance. Do not rely on one that has not "
            "converged. P-values are not corrected for the number of tests.",
            f"""SELECT study, name AS model, term, estimate, ci_low, ci_high, p_value,
                {FIT_FLAGS_SQL} AS flags
            FROM mixed_models LEFT JOIN (FROM mixed_model_terms WHERE test IS NOT NULL) USING (fit_id)
            WHERE {where} ORDER BY study = 'starter', fit_id, term""",
            folded=True,
        ),
        build_formulas_block(f"{name}_formulas", f"{title}: formulas", where),
    ]


def build_formulas_block(name: str, title: str, where: str) -> Block:
    """Return a table of the formulas of the `mixed_models` that satisfy the SQL predicate `where`."""
    return Block(
        name,
        title,
        "exports/mixed_models/ has each fit's rows and an lme4 script, under the fit's number.",
        f"""SELECT fit_id AS fit, study, name AS model, formula_used AS formula, n, simplifications,
            {FIT_FLAGS_SQL} AS flags
        FROM mixed_models WHERE {where} ORDER BY fit_id""",
        folded=True,
    )


def build_condition_means_block(study: str, *, folded: bool = False) -> Block:
    return Block(
        f"condition_means-{study}",
        "People's reading by condition",
        "Means with 95% intervals over participants, or over items where only item means are known. "
        "A garden path shows as a gap that opens at position 0.",
        _load_query_with_line_styles("report/condition_means", study),
        partial(_plot_means_by_position, panel="measure"),
        folded=folded,
        study=study,
    )


def build_predictor_means_block(study: str) -> Block:
    return Block(
        f"predictor_means-{study}",
        "What the models predict, by position",
        "Each predictor's mean with its 95% interval over items. A predicted garden path is a gap between "
        "conditions at position 0. No human data go into this.",
        _load_query_with_line_styles("report/predictor_means", study),
        partial(_plot_means_by_position, panel="predictor"),
        study=study,
    )


def build_milliseconds_block(study: str) -> Block:
    """Return a figure of the predicted and observed effects in `study`, in milliseconds."""
    return Block(
        f"milliseconds-{study}",
        "Predicted against observed effects",
        "Summed over the effect span unless a panel says “a word”, with 95% intervals where item effects are "
        "known. Calibrated predictions get their milliseconds from other text. "
        "In-sample ones are fitted to the very means that they predict, which flatters them.",
        load_query("report/predicted_and_observed_effects", study=study),
        partial(
            charts.plot_intervals,
            x="effect_ms",
            y="source",
            title="Effect (ms)",
            series="method",
            panel="panel",
        ),
        study=study,
    )


def _load_query_with_line_styles(name: str, study: str) -> str:
    return f"WITH line_styles AS {LINE_STYLES_SUBQUERY}\n{load_query(name, study=study)}"


def _plot_means_by_position(rows: pl.DataFrame, panel: str) -> alt.TopLevelMixin:
    return charts.plot_lines(
        rows,
        "roi",
        "estimate",
        POSITION_AXIS_TITLE,
        "Mean",
        series="line",
        dash="level",
        panel=panel,
        free=True,
    )
