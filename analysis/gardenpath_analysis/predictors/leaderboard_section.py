"""The report section that ranks the predictors on the human item effects."""

from functools import partial

from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.studies import describe_missing_studies, list_studies_in


def build_section(db: Database, params: AnalysisParams) -> Section:
    studies = list_studies_in(db, "predictor_leaderboard")
    blocks = [
        block for study in studies for block in _build_study_figures(study, select_main_measure(db, study))
    ]
    blocks += [
        Block(
            "leaderboard",
            "Every score",
            "construction_only and added_words are baselines that use no model. A norm that lacks some "
            "items has no rank.",
            load_query("predictors/leaderboard_table"),
            folded=True,
        ),
        Block(
            "norm_agreement",
            "How well the predictors agree with the items' norms",
            "Correlations over pairs of sentences. The last is for the pair's first sentence alone, as "
            "people are given it in a completion study.",
            load_query("predictors/norm_agreement_table"),
            folded=True,
        ),
        Block(
            "predictor_comparisons",
            "Which of two predictors does better?",
            "Paired t-tests over items. A difference above zero favours the first. It is in R squared for "
            "item effects, and in nats per word or region for reading times. Holm's correction is over one "
            "target's pairs.",
            load_query("predictors/predictor_comparisons_table"),
            folded=True,
        ),
        Block(
            "leaderboard_by_construction",
            "Scores within each construction",
            "The share is predicted over observed milliseconds, calibrated on other text.",
            load_query("predictors/leaderboard_by_construction_table"),
            folded=True,
        ),
    ]
    introduction = (
        "Each predictor is scored on people's item effects, with whole items held out. A pooled correlation "
        "mostly measures the order of the constructions, so the baseline to beat is construction alone."
    )
    missing_studies = describe_missing_studies(
        db, sap="item effects measured on enough readers to rank predictors"
    )
    return Section("leaderboard", "Leaderboard", [introduction], blocks, missing_studies)


def select_main_measure(db: Database, study: str) -> str:
    """Return the measure of `study` with the most item effects. For SAP it is "published"."""
    sql = "SELECT measure FROM predictor_leaderboard WHERE study = ? ORDER BY n_effects DESC, measure"
    return run_query(db, sql, study)["measure"][0]


def _build_study_figures(study: str, measure: str) -> list[Block]:
    return [
        Block(
            f"leaderboard-{study}",
            f"Predictors ranked on item effects ({measure})",
            "With 95% intervals from redrawing items. Only a gain whose interval is above zero shows that a "
            "predictor tells items apart, beyond construction and surprisal. The held-out r is 0 for a "
            "predictor that does no better than guessing the mean.",
            load_query("predictors/leaderboard_figure", study=study, measure=measure),
            partial(charts.plot_intervals, x="value", y="predictor", title="Score", panel="score", free=True),
            study=study,
        ),
        Block(
            f"shares-{study}",
            "The share of people's effect that each predictor explains",
            "Predicted over observed milliseconds, with 95% intervals. A predictor gets its milliseconds "
            "from other text. At 100%, it would explain the whole slow-down.",
            load_query("predictors/proportion_explained_figure", study=study, measure=measure),
            partial(
                charts.plot_intervals, x="percent", y="construction", title="Share (%)", panel="predictor"
            ),
            study=study,
        ),
        Block(
            f"item_scatter-{study}",
            "People's item effects against the predictors'",
            "A point is one item in one construction. Look for a slope within each colour.",
            load_query("predictors/item_scatter_figure", study=study, measure=measure),
            lambda rows: charts.plot_scatter(
                rows,
                "effect",
                "effect_ms",
                "Predictor's effect",
                "People's effect (ms)",
                series="cell",
                panel="predictor",
            ),
            study=study,
        ),
    ]
