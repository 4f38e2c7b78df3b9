"""Runs a repo's pipeline."""

from pathlib import Path
from typing import NamedTuple

from gardenpath import layout
from gardenpath.repo.data import fetch, synchronize_data
from gardenpath.repo.dvc_command import run_dvc
from gardenpath.repo.migrations import migrate_repo
from gardenpath.store.query import connect


class RunResult(NamedTuple):
    """The outcome of `run`.

    Attributes:
        findings: The report's headline results.
        missing: Maps each public study that the repo lacks to the reason, if this run failed to fetch it.
        report: The path of report.html.
    """

    findings: list[str]
    missing: dict[str, str]
    report: Path


def run(repo: str | Path | None = None) -> RunResult:
    """Bring `data/` up to date with git, then rerun every stage whose input has changed.

    Args:
        repo: A directory in the analysis repo. The default is the working directory.

    Returns:
        The findings, the missing public studies and the path of the report.

    Raises:
        GardenpathError: A stage failed, or two people changed one study and `merge` is needed.

    Example:
        print(*gardenpath.run().findings, sep="\\n")
    """
    root = layout.find_repo(repo)
    synchronize_data(root)
    # Neither the cache nor a remote had the data, so the repo starts from the public studies.
    failures = {} if (root / layout.DATA).exists() else fetch(repo=root)
    migrate_repo(root)
    run_dvc(root, "repro")
    with connect(root) as db:
        findings = [text for (text,) in db.sql("SELECT finding FROM findings ORDER BY position").fetchall()]
        missing = db.sql("SELECT study FROM missing_studies ORDER BY study").fetchall()
    return RunResult(findings, {study: failures.get(study, "") for (study,) in missing}, root / layout.REPORT)
