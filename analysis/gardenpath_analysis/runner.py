"""Runs every analysis, and then collects their findings and sections into the report."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path

from gardenpath import layout
from gardenpath.params import AnalysisSettings
from gardenpath_analysis.analysis import Analysis, order_analyses
from gardenpath_analysis.database import AnalysisParams, Database, store_rows
from gardenpath_analysis.metrics import write_metrics
from gardenpath_analysis.registry import list_analyses
from gardenpath_analysis.report.blocks import Section
from gardenpath_analysis.report.findings import Finding, Question
from gardenpath_analysis.report.writing import write_report


def run_analyses(db: Database, settings: AnalysisSettings, output_directory: Path) -> None:
    """Fill the analyses' tables in `db`, and write the report, exports and metrics to `output_directory`."""
    params = AnalysisParams(**dict(settings)).with_fit_cache(layout.FITS)
    for analysis in order_analyses(db, list_analyses()):
        assert analysis.run
        analysis.run(db, params)
    store_findings(db)
    write_outputs(db, params, output_directory)


def store_findings(db: Database) -> None:
    """Fill the table `findings` from every analysis."""
    entries = [
        entry for analysis in _list_in_report_order() if analysis.findings for entry in analysis.findings(db)
    ]
    rows = [
        {
            "position": position,
            "section": finding.section,
            "claim": finding.claim,
            "finding": f"{finding.claim} {finding.figures}",
            "evidence": finding.evidence or finding.section,
        }
        for position, finding in enumerate(_answer_questions(db, entries), start=1)
    ]
    store_rows(db, "findings", rows)


def write_outputs(db: Database, params: AnalysisParams, output_directory: Path) -> None:
    sections: list[Section] = []
    for analysis in _list_in_report_order():
        result = analysis.section(db, params) if analysis.section else None
        sections += [result] if isinstance(result, Section) else result or []
    write_report(db, sections, output_directory)
    write_metrics(db, output_directory)


def _list_in_report_order() -> list[Analysis]:
    return sorted(list_analyses(), key=attrgetter("part"))


def _answer_questions(db: Database, entries: Sequence[Finding | Question]) -> Iterator[Finding]:
    """Replace each question with a paper's answer to it, or else with its default answer."""
    findings = [entry for entry in entries if isinstance(entry, Finding)]
    for entry in entries:
        if isinstance(entry, Question):
            yield from [
                finding for finding in findings if finding.question == entry
            ] or entry.create_findings(db)
        elif entry.question not in entries:
            yield entry
