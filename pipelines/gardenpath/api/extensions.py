"""What a repo's analysis plugins use of `gardenpath_analysis`. docs/extending.md has examples."""

from gardenpath_analysis.database import iterate_groups, run_query
from gardenpath_analysis.predictors.item_scores import ItemEffects
from gardenpath_analysis.report.blocks import Block, Section
from gardenpath_analysis.report.charts import plot_intervals, plot_lines, plot_scatter, plot_strips
from gardenpath_analysis.report.findings import Finding

__all__ = [
    "Block",
    "Finding",
    "ItemEffects",
    "Section",
    "iterate_groups",
    "plot_intervals",
    "plot_lines",
    "plot_scatter",
    "plot_strips",
    "run_query",
]
