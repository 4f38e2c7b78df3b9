"""Builds the scorecard, which compares each paper's published figures with the computed ones."""

from gardenpath_analysis.database import AnalysisParams, Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.blocks import Block, Section

INTRODUCTION = "Each figure or claim of a paper is held against ours, by the rule that stands beside it."


def build_section(db: Database, params: AnalysisParams) -> Section | None:
    """Return the scorecard of the papers that have a computed figure, or None if no paper has one."""
    if run_query(db, "FROM replication WHERE ours IS NOT NULL").is_empty():
        return None
    blocks = [
        Block(
            "scorecard",
            "Published figures and claims, by verdict",
            "A figure that was not run needs a study or a model that this build lacks.",
            load_query("papers/scorecard"),
        ),
        _build_verdict_block(
            "differs", "What differs, and why", load_query("papers/tested_claims", verdict="differs")
        ),
        _build_verdict_block(
            "reproduced", "What is reproduced", load_query("papers/tested_claims", verdict="reproduced")
        ),
        _build_verdict_block("untested", "What is not testable here", load_query("papers/untested_claims")),
    ]
    return Section("replication", "Replication scorecard", [INTRODUCTION], blocks)


def _build_verdict_block(name_suffix: str, title: str, query: str) -> Block:
    caption = "The published column is quoted from the paper. Ours was computed in this build."
    return Block(f"replication_{name_suffix}", title, caption, query, folded=True)
