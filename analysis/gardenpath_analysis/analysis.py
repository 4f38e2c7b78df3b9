"""The `Analysis` interface, and the execution order that follows from its declarations."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from gardenpath.errors import GardenpathError
from gardenpath_analysis.database import AnalysisParams, Database
from gardenpath_analysis.queries import load_query
from gardenpath_analysis.report.blocks import Section
from gardenpath_analysis.report.findings import Finding, Question

type Graph = Mapping[str, Iterable[str]]


class ReportPart(IntEnum):
    """The parts of the report, in the order of their findings and sections."""

    USER_STUDIES = auto()
    PLUGINS = auto()
    TOPICS = auto()
    PAPERS = auto()
    APPENDIX = auto()


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """One computation, with what it adds to the report. Every function is optional.

    Args:
        name: A unique name.
        reads: The tables and views that `run` queries. It runs after every analysis that writes a table
            behind them. With None, it runs after those that are listed before it and don't read its tables.
        writes: The tables that `run` fills or creates.
        run: Computes and stores the results.
        findings: Returns the headline results, after every `run`. A `Question` stands for the findings of any
            other analysis that answers it, or else for its default answer.
        section: Returns a section of the report, several, or None, after every `run`.
        part: Where the findings and sections go. Within a part, they follow the order of the list.
    """

    name: str
    reads: Sequence[str] | None = None
    writes: Sequence[str] = ()
    run: Callable[[Database, AnalysisParams], None] | None = None
    findings: Callable[[Database], Sequence[Finding | Question]] | None = None
    section: Callable[[Database, AnalysisParams], Section | Sequence[Section] | None] | None = None
    part: ReportPart = ReportPart.TOPICS


def order_analyses(db: Database, analyses: Sequence[Analysis]) -> list[Analysis]:
    """Return those of `analyses` that have a `run`, each after the ones whose tables it reads.

    Independent analyses keep their order in `analyses`.
    """
    pending = [analysis for analysis in analyses if analysis.run]
    prerequisites = _map_prerequisites(pending, read_view_sources(db))
    ordered = []
    while pending:
        pending_names = [analysis.name for analysis in pending]
        ready = (analysis for analysis in pending if prerequisites[analysis.name].isdisjoint(pending_names))
        if (analysis := next(ready, None)) is None:
            names = ", ".join(pending_names)
            raise GardenpathError(f"the `reads` and `writes` of these analyses form a cycle: {names}")
        pending.remove(analysis)
        ordered.append(analysis)
    return ordered


def _map_prerequisites(analyses: Sequence[Analysis], view_sources: Graph) -> dict[str, set[str]]:
    """Map the name of each of `analyses` to the names of those that must run before it."""
    prerequisites = {}
    for reader in analyses:
        relations = expand_views(reader.reads or (), view_sources)
        writers = {writer.name for writer in analyses if not relations.isdisjoint(writer.writes)}
        prerequisites[reader.name] = writers - {reader.name}
    for index, analysis in enumerate(analyses):
        if analysis.reads is None:
            prerequisites[analysis.name] = {
                earlier.name
                for earlier in analyses[:index]
                if analysis.name not in _find_reachable({earlier.name}, prerequisites)
            }
    return prerequisites


def expand_views(relations: Iterable[str], view_sources: Graph) -> set[str]:
    """Return `relations`, and every relation that a view among them reads, directly or not."""
    return _find_reachable({name.lower() for name in relations}, view_sources)


def _find_reachable(frontier: set[str], graph: Graph) -> set[str]:
    reachable: set[str] = set()
    while frontier:
        reachable |= frontier
        frontier = {target for node in frontier for target in graph.get(node, ())} - reachable
    return reachable


def read_view_sources(db: Database) -> dict[str, list[str]]:
    return dict(db.sql(load_query("view_sources")).fetchall())
