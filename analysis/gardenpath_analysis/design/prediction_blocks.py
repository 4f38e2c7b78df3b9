"""The report's figures and tables on the models' predictions for a user's study, overall and by item."""

from functools import partial

from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report import charts, shared_blocks
from gardenpath_analysis.report.blocks import Block


def build_prediction_blocks(study: str) -> list[Block]:
    """Return the predicted means and contrasts, and their comparison with the observed effects."""
    return [
        shared_blocks.build_predictor_means_block(study),
        Block(
            f"predicted_contrasts-{study}",
            "The contrasts that the models predict",
            "Each contrast of the design over the critical region, or the critical word and the next two, "
            "with a 95% interval over items.",
            load_query("design/featured_predictor_contrasts", study=study),
            partial(
                charts.plot_intervals,
                x="estimate",
                y="contrast",
                title="Effect",
                panel="predictor",
                free=True,
            ),
        ),
        Block(
            f"predictor_contrasts-{study}",
            "Those contrasts for every predictor",
            "Tested over items, in each predictor's own unit.",
            load_query("design/predictor_contrasts", study=study),
            folded=True,
        ),
        shared_blocks.build_milliseconds_block(study),
    ]


def build_item_norm_blocks(study: str) -> list[Block]:
    """Return the checks on the materials: item effects, weak garden paths, outliers and confounds."""
    return [
        Block(
            f"item_norms-{study}",
            "Item norms",
            "A dot is an item's predicted effect, and the bar is the mean. Click a dot to open its item.",
            load_query("design/item_norms", study=study),
            partial(charts.plot_strips, x="effect", y="contrast", title="Effect", panel="predictor"),
            study=study,
        ),
        Block(
            f"commitment-{study}",
            "How strongly each sentence misleads, weakest first",
            "A model completed the words before the critical one. A sentence is a weak garden path if few of "
            "its completions take a wrong reading. Intervals are for sampling error. Controls are left out.",
            load_query("design/sentence_commitments", study=study),
        ),
        Block(
            f"outliers-{study}",
            "Items to look at again",
            "Their predicted effect is over 3.5 robust standard deviations from the median, or departs from "
            "one that most items share.",
            load_query("design/outlier_items", study=study),
        ),
        Block(
            f"balance-{study}",
            "Length and frequency balance",
            "How far each contrast's conditions differ over the effect span, in words, letters and Zipf "
            "frequency. An unbalanced contrast is confounded with that property.",
            load_query("design/item_balance", study=study),
            folded=True,
        ),
    ]
