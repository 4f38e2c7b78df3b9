"""The report section that compares each predictor's effects in NP/Z and NP/S."""

from functools import partial

import polars as pl

from gardenpath_analysis.database import AnalysisParams, Database
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.studies import describe_missing_studies, list_studies_in

# A filter on `construction_contrasts` or `construction_tests`.
NPZ_AGAINST_NPS = "construction = 'NP/Z' AND other_construction = 'NP/S'"


def build_section(db: Database, params: AnalysisParams) -> Section:
    studies = list_studies_in(db, f"construction_contrasts WHERE {NPZ_AGAINST_NPS}")
    blocks = [
        Block(
            "npz_against_nps",
            "NP/Z minus NP/S",
            "The difference between the two constructions' effects, with a 95% interval over items. An "
            "effect is the contrast's first level minus its second. Where the first is the garden path, "
            "as in the public studies, a predictor to the right of zero finds NP/Z harder.",
            load_query("predictors/npz_against_nps_figure", studies=studies),
            partial(
                charts.plot_intervals,
                x="difference",
                y="study",
                title="Difference",
                panel="predictor",
                free=True,
            ),
        ),
        Block(
            "item_effects",
            "The item effects behind those tests",
            "A dot is an item's first level minus its second, and the bar is the mean.",
            load_query("predictors/item_effects_figure", studies=studies),
            lambda rows: charts.plot_strips(
                rows.with_columns(items=pl.format("{}: {}", "study", "construction")),
                "effect",
                "items",
                "Effect",
                panel="predictor",
            ),
        ),
        Block(
            "construction_tests",
            "The t-test for every run",
            "Paired where the constructions share items, otherwise Welch's. Holm's correction is over the "
            "runs of one predictor. The two-sample test ignores the pairing.",
            load_query("predictors/construction_tests_table"),
            folded=True,
        ),
    ]
    introduction = (
        "In an NP/S sentence, a noun that looked like an object turns out to begin a complement clause. In "
        "an NP/Z sentence it turns out to begin the main clause, which readers in published studies find "
        "harder. A good predictor should too."
    )
    missing_studies = describe_missing_studies(
        db, sturt1999="the items on which Wang and Sadrzadeh made this test"
    )
    return Section("constructions", "NP/Z against NP/S", [introduction], blocks, missing_studies)
