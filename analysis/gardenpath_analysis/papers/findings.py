"""Reports how many of the papers' published figures this build reproduces."""

from gardenpath_analysis.database import Database, run_query
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.findings import Finding
from gardenpath_analysis.report.tables import join_words


def create_findings(db: Database) -> list[Finding]:
    papers = run_query(db, load_query("papers/reproduction_counts"))
    if papers.is_empty():
        return []
    claim = (
        f"Of the {papers['tested_count'].sum()} published figures and claims that this build tests, "
        f"it reproduces {papers['reproduced_count'].sum()}."
    )
    paper_counts = [
        "{reproduced_count} of {tested_count} from {paper}".format_map(row) for row in papers.to_dicts()
    ]
    figures = f"That is {join_words(paper_counts)}."
    if untested_count := papers["untested_count"].sum():
        figures += f" Another {untested_count} need data or models that it lacks."
    return [Finding("replication", claim, figures, "scorecard")]
