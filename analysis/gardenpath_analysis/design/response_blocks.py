"""The report's figures and tables on the participants' responses in a user's study."""

from functools import partial

from gardenpath.store.relations import quote_text
from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts, shared_blocks
from gardenpath_analysis.report.blocks import Block
from gardenpath_analysis.report.phrases import format_identifier
from gardenpath_analysis.report.profile_chart import plot_reading_profile

MEASURES_SQL = "SELECT measure, unit, is_binary FROM reading_measures WHERE study = ? ORDER BY measure"
# Indented to match the queries that include it, which the report displays.
TEST_LABEL_SQL = """CASE test
                    WHEN 'Satterthwaite t' THEN format('t({:.1f})', df)
                    WHEN 'Satterthwaite F' THEN format('F({:.0f}, {:.1f})', numerator_df, df)
                    WHEN 'likelihood ratio' THEN format('chi-squared({:.0f})', df)
                END"""


def build_profile_blocks(db: Database, study: str) -> list[Block]:
    """Return a figure of the means by segment for each reading measure."""
    measures = run_query(db, MEASURES_SQL, study)
    return [
        Block(
            f"reading_profile-{study}-{number}",
            f"Reading by {unit} and condition: {format_identifier(measure)}",
            "Means with 95% intervals within participants. The example's critical part is shaded.",
            f"""SELECT participants, line, level, condition, unit, distance, example, is_critical,
                estimate, ci_low, ci_high
            FROM reading_profiles JOIN {shared_blocks.LINE_STYLES_JOIN}
            WHERE study = {quote_text(study)} AND measure = {quote_text(measure)}
            ORDER BY participants, level_order, line, condition, distance""",
            partial(plot_reading_profile, y_title="Proportion" if is_binary else "Reading time (ms)"),
        )
        for number, (measure, unit, is_binary) in enumerate(measures.rows(), start=1)
    ]


def build_descriptive_blocks(study: str) -> list[Block]:
    """Return the exclusion counts, and the figures of the condition means."""
    return [
        Block(
            f"exclusions-{study}",
            "What was kept and excluded",
            "Each reading counts once, under the first reason that applies. The rules are in study.yaml.",
            load_query("design/reading_outcomes", study=study),
        ),
        shared_blocks.build_condition_means_block(study, folded=True),
        Block(
            f"responses-{study}",
            "Accuracy and ratings by condition",
            "Means of the participants' means, with 95% intervals within participants.",
            load_query("design/response_means", study=study),
            partial(
                charts.plot_intervals,
                x="estimate",
                y="condition",
                title="Mean",
                series="participants",
                panel="measure",
                reference=None,
                free=True,
            ),
        ),
    ]


def build_model_blocks(study: str) -> list[Block]:
    """Return the mixed models' effects, tests, failures and formulas."""
    study_filter = f"study = {quote_text(study)}"
    return [
        Block(
            f"reading_effects-{study}",
            "Effects on people's reading",
            "Contrasts from the mixed models, with 95% intervals. Position 0 is the critical word or region. "
            "The span is the mean over the critical region, or over the critical word and the next two.",
            load_query("design/reading_effects", study=study),
            partial(
                charts.plot_intervals,
                x="estimate",
                y="contrast",
                title="Effect",
                series="position",
                panel="panel",
                free=True,
            ),
        ),
        Block(
            f"effects-{study}",
            "The effects and their tests",
            "What the findings rest on. Durations are given in milliseconds and tested as logs, and ratings "
            "are tested as z-scores. Three or more levels get an omnibus test, and their pairs' p-values "
            "have Holm's correction.",
            f"""SELECT measure, place, contrast AS effect, estimate, estimate_unit AS unit, std_error AS SE,
                ci_low, ci_high, {TEST_LABEL_SQL} AS test,
                statistic, holm_p_value AS p_value, is_clear AS clear
            FROM design_effects WHERE {study_filter} AND is_main AND roi IS NULL ORDER BY test_order""",
        ),
        Block(
            f"reading_contrasts-{study}",
            "Every model's tests",
            "P-values are not corrected for the number of contrasts or places. A singular fit has a random "
            "effect without variance.",
            f"""SELECT concat_ws(', ', measure, nullif(formula_name, 'default')) AS measure, response, place,
                contrast, estimate, std_error AS SE, ci_low, ci_high, {TEST_LABEL_SQL} AS test,
                statistic, p_value, {shared_blocks.FIT_FLAGS_SQL} AS flags
            FROM design_tests LEFT JOIN mixed_models USING (study, fit_id) WHERE {study_filter}
            ORDER BY test_order""",
            folded=True,
        ),
        Block(
            f"failed_fits-{study}",
            "Models that could not be fitted",
            "",
            load_query("design/failed_fits", study=study),
        ),
        shared_blocks.build_formulas_block(
            f"design_formulas-{study}",
            "The formulas that were fitted",
            f"{study_filter} AND analysis = 'design'",
        ),
    ]


def build_write_up_blocks(study: str) -> list[Block]:
    """Return the table of means and the text that a paper needs."""
    return [
        Block(
            f"means-{study}",
            "Means by condition, with standard errors",
            "Means of the participants' means: ms per word or region, proportions, or points. Standard "
            "errors are within participants.",
            load_query("design/condition_means", study=study),
            folded=True,
        ),
        Block(
            f"write_up-{study}",
            "Text for your paper",
            f"Methods, and the main tests in APA style. exports/write_up/{study}.txt has every test.",
            load_query("design/main_write_up", study=study),
            folded=True,
        ),
    ]
