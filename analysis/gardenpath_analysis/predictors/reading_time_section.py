"""The report section that compares the predictors with human reading times."""

from functools import partial

from gardenpath_analysis.database import AnalysisParams, Database
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts, shared_blocks
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.studies import describe_missing_studies, list_studies_in


def build_section(db: Database, params: AnalysisParams) -> Section:
    blocks = []
    studies_with_readings = list_studies_in(db, "reading_condition_means", include_user_studies=False)
    predictor_means_clause = "predictor_condition_means JOIN studies USING (study) WHERE contrast IS NOT NULL"
    for study in studies_with_readings or list_studies_in(
        db, predictor_means_clause, include_user_studies=False
    ):
        blocks += [
            shared_blocks.build_condition_means_block(study),
            shared_blocks.build_predictor_means_block(study),
        ]
    for study in list_studies_in(db, "reading_cell_means"):
        blocks += [_build_correlations_figure(study), _build_cell_means_figure(study)]
    blocks += map(
        shared_blocks.build_milliseconds_block,
        list_studies_in(db, "predicted_effects", include_user_studies=False),
    )
    blocks += _build_tables()
    introduction = (
        "Surprisal is how unexpected a word is. The signalling fraction is how much of the distribution over "
        "parses it overturns, and commitment is how seldom the words before the critical one are continued "
        "the right way. Longer regions take longer to read and also sum more of any predictor, "
        "so each correlation stands beside that of length alone."
    )
    missing_studies = describe_missing_studies(
        db,
        fang2021="reading times to correlate the predictors with",
        sap="word-by-word reading times",
        natural_stories="the calibration from predictors to milliseconds",
    )
    return Section("reading-times", "Reading times", [introduction], blocks, missing_studies)


def _build_correlations_figure(study: str) -> Block:
    return Block(
        f"correlations-{study}",
        "Correlations with mean reading times, beside the trivial baseline",
        "Over condition-by-region means. The baseline is word count for regions and word length for words, "
        "over the same means. The partial r has the baseline removed from both sides. The means are few and "
        "dependent, so there are no intervals.",
        load_query("predictors/correlations_figure", study=study),
        partial(
            charts.plot_intervals,
            x="r",
            y="predictor",
            title="Pearson's r",
            series="measure",
            panel="reading",
        ),
        study=study,
    )


def _build_cell_means_figure(study: str) -> Block:
    return Block(
        f"cell_means-{study}",
        "The means behind those correlations",
        "A point is one condition at one position. The first panel is the baseline.",
        load_query("predictors/cell_means_figure", study=study),
        lambda rows: charts.plot_scatter(
            rows, "value", "rt_ms", "Mean value", "Reading time (ms)", series="condition", panel="predictor"
        ),
        study=study,
    )


def _build_tables() -> list[Block]:
    return [
        Block(
            "correlation_table",
            "Every correlation",
            "Compare rows only where they have the same number of cells.",
            load_query("predictors/correlations_table"),
            folded=True,
        ),
        Block(
            "predicted_effects",
            "Every predicted effect in milliseconds",
            "In-sample predictions are fitted to the means that they are compared with.",
            load_query("predictors/predicted_effects_table"),
            folded=True,
        ),
        Block(
            "likelihood_gains",
            "Gains in held-out likelihood over length and frequency",
            "In nats for each word or region. Runs that cover different numbers of them are not comparable.",
            load_query("predictors/likelihood_gains_table"),
            folded=True,
        ),
        *shared_blocks.build_mixed_model_blocks(
            "predictor_model",
            "Mixed models of single readings on each predictor",
            "The term predictor is in milliseconds for each of the predictor's units.",
            "analysis = 'predictor'",
        ),
        *shared_blocks.build_mixed_model_blocks(
            "design_model",
            "Mixed models of each study's conditions",
            "Factors are sum-coded, and roi is the distance from the critical word or region.",
            "analysis = 'design'",
        ),
    ]
