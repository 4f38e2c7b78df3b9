"""Lists every analysis. A new topic is one directory with an analyses.py, and one entry here."""

from gardenpath_analysis.analysis import Analysis, ReportPart
from gardenpath_analysis.comprehension import analyses as comprehension
from gardenpath_analysis.design import analyses as design
from gardenpath_analysis.internals import analyses as internals
from gardenpath_analysis.methods import analyses as methods
from gardenpath_analysis.papers import analyses as papers
from gardenpath_analysis.plugins import load_plugins
from gardenpath_analysis.predictors import analyses as predictors
from gardenpath_analysis.report.blocks import Section

EXPLORER = Analysis(
    name="explorer",
    section=lambda db, params: Section("explorer", "Sentence explorer", [], []),
    part=ReportPart.APPENDIX,
)


def list_analyses() -> list[Analysis]:
    """Return the built-in analyses, and the plugins of the repo in the working directory."""
    return [
        *comprehension.ANALYSES,
        *internals.ANALYSES,
        *predictors.ANALYSES,
        *design.ANALYSES,
        *papers.ANALYSES,
        *load_plugins(),
        # After the plugins, since a paper that a repo adds may take its figures from their tables.
        papers.SCORECARD,
        EXPLORER,
        *methods.ANALYSES,
    ]
